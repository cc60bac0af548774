import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readText } from '../../../platform/files.ts';
import { runTree } from '../../../platform/process-tree.ts';
import { type Captured, type Environment, findProgram } from '../../../platform/programs.ts';
import { maskText } from '../../../platform/secrets.ts';
import { clip } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { knownSecrets } from '../../secrets.ts';
import { ProviderFailure, rejected } from '../failure.ts';
import type { AgentProvider } from '../providers.ts';
import type { AgentId } from '../settings.ts';
import { agents } from './agents.ts';
import { agentEnvironment } from './environment.ts';

interface AgentRun {
  args: string[];
  input: string;
  env?: Environment;
  /** Without it, an empty folder: in the project, a CLI would obey its settings and read ignored files. */
  folder?: string;
  signal: AbortSignal;
}

const largestOutput = 64 * 1024 * 1024;

export function findAgent(project: Project, id: AgentId): string | undefined {
  return findProgram(agents[id].program, project.env);
}

/** What a CLI said, fit for a message. */
export function agentSaying(project: Project, words: unknown): string {
  const plain = stripVTControlCharacters(String(words));
  return clip(maskText(plain, knownSecrets(project)).replace(/\s+/g, ' ').trim(), 600);
}

/** Runs an agent CLI. A stop ends everything that it started. */
export async function runAgent(project: Project, provider: AgentProvider, run: AgentRun): Promise<Captured> {
  const { id } = provider;
  const program = findAgent(project, id);
  if (!program) {
    const reason = `is not installed: there is no ${agents[id].program} on PATH`;
    throw new ProviderFailure(id, 'agent', reason, { settlement: rejected });
  }

  const scratch = mkdtempSync(join(tmpdir(), 'foundry-agent-'));
  // The CLI may start Foundry as one of its own servers, which must not hand it recipes or another CLI.
  const env = { ...agentEnvironment(project, provider), ...run.env, FOUNDRY_MCP_READ_ONLY: 'true' };
  const flooded = new AbortController();
  const chunks: Buffer[] = [];
  let size = 0;

  try {
    mkdirSync(join(scratch, 'empty'));
    writeFileSync(join(scratch, 'prompt'), run.input);

    const redirected = ['/bin/sh', '-c', 'exec "$@" <"$0/prompt" 2>"$0/stderr"', scratch];
    const exitCode = await runTree([...redirected, program, ...run.args], {
      cwd: run.folder ?? join(scratch, 'empty'),
      env,
      signal: AbortSignal.any([run.signal, flooded.signal]),
      onOutput: (chunk) => {
        size += chunk.length;
        if (size > largestOutput) flooded.abort();
        else chunks.push(chunk);
      },
    });
    run.signal.throwIfAborted();
    if (exitCode === undefined) throw new ProviderFailure(id, 'agent', 'printed more than 64 MB');

    return {
      exitCode,
      stdout: Buffer.concat(chunks).toString(),
      stderr: readText(join(scratch, 'stderr')) ?? '',
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

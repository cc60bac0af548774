import { mkdirSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readBytes } from '../../../platform/files.ts';
import { runTree } from '../../../platform/process-tree.ts';
import { type Captured, type Environment, findProgram } from '../../../platform/programs.ts';
import type { Project } from '../../project.ts';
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

const largestOutput = 16 * 2 ** 20;
const keptOfStderr = 100_000;

export function findAgent(project: Project, id: AgentId): string | undefined {
  return findProgram(agents[id].program, project.env);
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
  const stderr = join(scratch, 'stderr');
  let size = 0;
  let watch: NodeJS.Timeout | undefined;

  try {
    mkdirSync(join(scratch, 'empty'));
    writeFileSync(join(scratch, 'prompt'), run.input);
    writeFileSync(stderr, '');
    watch = setInterval(() => {
      if ((statSync(stderr, { throwIfNoEntry: false })?.size ?? 0) > largestOutput) flooded.abort();
    }, 100);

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
    if (exitCode === undefined) throw new ProviderFailure(id, 'agent', 'printed more than 16 MiB');

    return {
      exitCode,
      stdout: Buffer.concat(chunks).toString(),
      stderr: readBytes(stderr, 0, keptOfStderr).toString(),
    };
  } finally {
    clearInterval(watch);
    rmSync(scratch, { recursive: true, force: true });
  }
}

import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, readBytes } from '../../platform/files.ts';
import { tryParseJson } from '../../platform/json.ts';
import { plainText } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { fieldsOf } from './format.ts';

export interface ContextUse {
  transcript: string;
  tokens: number;
}

const tailSizes = [2 ** 18, 2 ** 22, 2 ** 26];
const contextFields = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'];

/** The folders that the user opted in. Claude Code names a project's folder for its path. */
function allowedFolders({ settings, root, env, surroundings }: Project): string[] {
  const { transcript_dir, allow_transcripts } = settings;
  const own = root.replace(/[^A-Za-z0-9]/g, '-');

  if (transcript_dir) return [own, ''].map((name) => resolve(surroundings.cwd, transcript_dir, name));
  if (allow_transcripts)
    return [join(env.CLAUDE_CONFIG_DIR ?? join(env.HOME ?? '/', '.claude'), 'projects', own)];

  throw new FoundryError(
    'TRANSCRIPTS_DISABLED',
    'Foundry reads no transcript unless the user allows it.',
    'Pass context_used to task prepare, or have the user give --transcript-dir or FOUNDRY_MCP_ALLOW_TRANSCRIPTS=1.',
  );
}

/** Links are skipped, since they could lead out of the folder. */
function transcriptsIn(folder: string): string[] {
  const entries = ifPresent(() => readdirSync(realpathSync.native(folder), { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl')).map(({ name }) => name);
}

/** The tokens in context as of one line; undefined if it says nothing about the main conversation. */
function tokensAt(line: string): number | undefined {
  if (!line.includes('"usage"') && !line.includes('compact_boundary')) return undefined;

  const { isSidechain, subtype, message } = fieldsOf(tryParseJson(line));
  if (isSidechain) return undefined;
  if (subtype === 'compact_boundary') return 0;

  const usage = fieldsOf(fieldsOf(message).usage);
  return contextFields.reduce((sum, field) => sum + (Number(plainText(usage[field])) || 0), 0) || undefined;
}

function lastTokens(file: string): number {
  const { size } = statSync(file);

  for (const length of tailSizes) {
    const lines = readBytes(file, Math.max(0, size - length), Math.min(size, length))
      .toString()
      .split('\n');
    const tokens = tokensAt(lines.findLast((line) => tokensAt(line) !== undefined) ?? '');
    if (tokens !== undefined || length >= size) return tokens ?? 0;
  }
  return 0;
}

/** From the named session's transcript, or else the newest. Only token counts leave this function. */
export function contextUse(project: Project, session?: string): ContextUse {
  const folders = allowedFolders(project);

  for (const folder of folders) {
    const [newest] = transcriptsIn(folder)
      .filter((name) => session === undefined || name === `${session}.jsonl`)
      .map((name) => ({ name, time: statSync(join(folder, name)).mtimeMs }))
      .sort((a, b) => b.time - a.time);
    if (newest) return { transcript: newest.name, tokens: lastTokens(join(folder, newest.name)) };
  }

  const message = `There is no ${session ? 'such ' : ''}transcript in ${folders.at(-1)}.`;
  throw new FoundryError(
    'NOT_FOUND',
    message,
    'Check --transcript-dir, or pass context_used to task prepare.',
  );
}

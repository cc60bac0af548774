import { readText } from './files.ts';
import { tryParseJson } from './json.ts';
import { replaceFile } from './replace-file.ts';
import { isRecord } from './schema.ts';

/* Small JSON files that servers share, and that can be made again. They are not synced to disk. */

const version = 1;

/** Undefined when the file is missing, from another release, or damaged, as a power cut may leave it. */
export function readState<State extends object>(path: string): State | undefined {
  const state = tryParseJson(readText(path) ?? '');
  return isRecord(state) && state.version === version ? (state as State) : undefined;
}

export function writeState(path: string, state: object): void {
  replaceFile(path, JSON.stringify({ version, ...state }), { durable: false });
}

import { readText } from '../../../platform/files.ts';
import { tryParseJson } from '../../../platform/json.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import { isRecord } from '../../../platform/schema.ts';
import { textsOf } from '../format.ts';

/**
 * Of the files that were written during a run and hold what they held before, those that the check cannot
 * answer for. A formatter or generator writes the same ones every time, so `file` notes them for the next run.
 */
export function strayWrites(file: string, job_id: string, written: string[]): string[] {
  const noted = tryParseJson(readText(file) ?? '');
  const last = isRecord(noted) && noted.version === 1 ? noted : {};

  // Several servers may judge one run, which must not vouch for itself.
  if (last.job_id === job_id) return [...textsOf(last.stray)];

  const usual = new Set(textsOf(last.written));
  const stray = written.filter((path) => !usual.has(path));
  replaceFile(file, JSON.stringify({ version: 1, job_id, written, stray }), { durable: false });
  return stray;
}

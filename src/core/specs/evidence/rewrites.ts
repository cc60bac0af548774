import { readState, writeState } from '../../../platform/local-state.ts';

/**
 * Of the files that were written during a run and hold what they held before, those that the check cannot
 * answer for. A formatter or generator writes the same ones every time, so `file` notes them for the next run.
 */
export function strayWrites(file: string, job_id: string, written: string[]): string[] {
  const last = readState<{ job_id: string; written: string[]; stray: string[] }>(file);

  // Several servers may judge one run, which must not vouch for itself.
  if (last?.job_id === job_id) return last.stray;

  const usual = new Set(last?.written);
  const stray = written.filter((path) => !usual.has(path));
  writeState(file, { job_id, written, stray });
  return stray;
}

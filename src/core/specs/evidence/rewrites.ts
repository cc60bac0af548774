import { readState, writeState } from '../../../platform/local-state.ts';

interface Noted {
  job_id: string;
  /** When that run was judged. */
  time: number;
  written: string[];
  stray: string[];
}

/**
 * Of the files that were written during a run and hold what they held before, those that the check cannot
 * answer for. A formatter or generator writes the same ones every time, so `file` notes them for the next run.
 */
export function strayWrites(file: string, job_id: string, since: number, written: string[]): string[] {
  const last = readState<Noted>(file);

  // Several servers may judge one run, which must not vouch for itself.
  if (last?.job_id === job_id) return last.stray;

  // Nor may two runs that overlap vouch for each other, since one edit shows in both.
  const usual = new Set(last && last.time <= since ? last.written : []);
  const stray = written.filter((path) => !usual.has(path));
  writeState(file, { job_id, time: Date.now(), written, stray });
  return stray;
}

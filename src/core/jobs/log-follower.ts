import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readBytes } from '../../platform/files.ts';
import { asSeen } from '../../platform/terminal.ts';
import type { Jobs } from './jobs.ts';

export interface LogOutput {
  /** Whole lines. */
  text: string;
  /** The line being written. The next output replaces it. */
  unfinished: string;
  /** Where `text` ends in the log, in bytes. */
  offset: number;
  /** How many bytes before `text` were passed over. */
  skipped: number;
}

const pollMs = 50;
const tailBytes = 256 * 1024;

function outputBetween(file: string, offset: number, size: number, hasEnded: boolean): LogOutput {
  const start = Math.max(offset, size - tailBytes);
  const bytes = readBytes(file, start, size - start);
  const first = start > offset ? bytes.subarray(0, -1).indexOf(10) + 1 : 0;
  const end = hasEnded ? bytes.length : bytes.lastIndexOf(10) + 1;

  return {
    text: asSeen(bytes.toString('utf8', first, end)),
    unfinished: asSeen(bytes.toString('utf8', end)),
    offset: start + end,
    skipped: start + first - offset,
  };
}

/** A job's output from byte `after` until it ends. It is for watching, so it skips ahead of a flood. */
export async function* followLog(
  jobs: Jobs,
  id: string,
  after: number | undefined,
  signal: AbortSignal,
): AsyncGenerator<LogOutput> {
  const file = jobs.store.path(id, 'log');
  let offset = after ?? 0;

  for (let seen = offset; ; await sleep(pollMs, undefined, { signal })) {
    const hasEnded = jobs.get(id).status !== 'running';
    const { size } = statSync(file);

    if (size > (hasEnded ? offset : seen)) {
      const output = outputBetween(file, offset, size, hasEnded);
      [offset, seen] = [output.offset, size];
      yield output;
    }
    if (hasEnded) return;
  }
}

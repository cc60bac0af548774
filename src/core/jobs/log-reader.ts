import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { readBytes } from '../../platform/files.ts';
import { usualPage } from '../../platform/paging.ts';
import { compilePattern, withinTimeLimit } from '../../platform/pattern.ts';
import { asSeen } from '../../platform/terminal.ts';
import { excerpt } from '../../platform/text.ts';
import { textPage } from '../../platform/text-page.ts';

const blockSize = 1024 * 1024;
const searchForMs = 30_000;

/** The end of a log, in whole lines where it can be, and whether that is all of it. */
export function logTail(file: string, characters: number): { text: string; isWhole: boolean } {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const start = Math.max(0, size - characters * 8);
  const seen = size > 0 ? asSeen(readBytes(file, start, size - start).toString()).trimEnd() : '';
  if (start === 0 && seen.length <= characters) return { text: seen, isWhole: true };

  const end = seen.slice(-characters).toWellFormed();
  const lineEnd = end.indexOf('\n');
  return { text: lineEnd < end.length / 2 ? end.slice(lineEnd + 1) : end, isWhole: false };
}

export function logPage(file: string, offset: number, characters: number): { text: string; next?: number } {
  const { text, next } = textPage((length) => readBytes(file, offset, length), offset, characters);
  return { text: asSeen(text), next };
}

export interface LogMatch {
  /** A cursor for reading the log from this line on. */
  at: string;
  text: string;
}

function* matchesIn(block: Buffer, offset: number, pattern: RegExp): Generator<LogMatch> {
  const hasControls = block.includes(0x1b) || block.includes(13);
  if (!hasControls && !pattern.test(block.toString())) return;

  for (let start = 0, end = 0; start < block.length; start = end) {
    end = block.indexOf(10, start) + 1 || block.length;
    const raw = block.toString('utf8', start, end).trimEnd();
    const line = hasControls ? asSeen(raw) : raw;
    const column = line.search(pattern);
    if (column >= 0) yield { at: String(offset + start), text: excerpt(line, column, 300) };
  }
}

/** A page of the lines that match, from byte `offset`, and where to go on from if there may be more. */
export async function searchLog(
  file: string,
  source: string,
  offset: number,
  signal: AbortSignal,
): Promise<{ matches: LogMatch[]; next?: number }> {
  const pattern = compilePattern(source, 'im');
  const deadline = performance.now() + searchForMs;
  const matches: LogMatch[] = [];
  let room = usualPage;

  for (let position = offset; ; await nextTurn(undefined, { signal })) {
    const bytes = readBytes(file, position, blockSize);
    if (bytes.length === 0) return { matches };
    if (performance.now() > deadline) return { matches, next: position };

    const block = bytes.subarray(0, bytes.lastIndexOf(10) + 1 || bytes.length);
    const next = withinTimeLimit(source, () => {
      for (const match of matchesIn(block, position, pattern)) {
        room -= JSON.stringify(match).length;
        if (room < 0) return Number(match.at);
        matches.push(match);
      }
      return undefined;
    });

    if (next !== undefined) return { matches, next };
    position += block.length;
  }
}

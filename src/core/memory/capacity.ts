import { getHeapStatistics } from 'node:v8';
import { FoundryError } from '../../platform/errors.ts';

/** Purge and export hold the log as one string, and no string can be much longer. */
const mostMegabytes = 500;

/** What Node and the rest of Foundry take of the heap. */
const reservedMegabytes = 64;

/** A graph and its index take two to four times their log, and an import or export as much again. */
const heapPerByte = 8;

/** The size of the largest log that this process can hold. */
export function capacityMegabytes(): number {
  const heap = getHeapStatistics().heap_size_limit / 2 ** 20;
  return Math.max(1, Math.min(mostMegabytes, Math.floor((heap - reservedMegabytes) / heapPerByte)));
}

/** Throws if a log of `bytes` could exhaust the heap, which would end the server. `subject` leads up to the size. */
export function requireCapacity(subject: string, bytes: number): void {
  const limit = capacityMegabytes();
  if (bytes <= limit * 2 ** 20) return;

  const megabytes = Math.ceil(bytes / 2 ** 20);
  const heap = 2 * megabytes * heapPerByte + reservedMegabytes;
  throw new FoundryError(
    'LIMIT_EXCEEDED',
    `${subject} ${megabytes} MB; the limit is ${limit} MB. Nothing was changed.`,
    megabytes <= mostMegabytes
      ? `Give Node a larger heap, as with NODE_OPTIONS=--max-old-space-size=${heap}, or remove old lines.`
      : 'Move its oldest lines to another file.',
  );
}

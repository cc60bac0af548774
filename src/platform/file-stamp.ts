import type { BigIntStats } from 'node:fs';

/** File times move in ticks: a few milliseconds, or up to two seconds where they have no fractions. */
export const tickMs = { fine: 25, coarse: 2_100 };

export function stampOf({ ino, size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
}

/** What identifies a file's content, unless it changed so lately that another change could get the same time. */
export function settledStamp(stats: BigIntStats): string | undefined {
  const tick = stats.ctimeNs % 1_000_000_000n === 0n ? tickMs.coarse : tickMs.fine;
  return Math.abs(Date.now() - Number(stats.mtimeMs)) > tick ? stampOf(stats) : undefined;
}

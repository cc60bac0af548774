export interface Scored {
  slot: number;
  score: number;
}

function inOrder(scored: Scored[]): Scored[] {
  return scored.sort((a, b) => b.score - a.score || a.slot - b.slot);
}

/** The `count` highest positive scores, in order, and how many are positive. Most are passed over unsorted. */
export function best(scores: Float32Array, count: number): { top: Scored[]; total: number } {
  // Positive floats are in the order of their bits, which can be counted without a branch to mispredict.
  const bits = new Int32Array(scores.buffer, scores.byteOffset, scores.length);
  let top: Scored[] = [];
  let threshold = 0;
  let total = 0;

  for (let slot = 0; slot < scores.length; slot++) {
    const value = bits[slot] as number;
    total += (0 - value) >>> 31;
    if (value <= threshold) continue;

    if (top.push({ slot, score: scores[slot] as number }) >= 2 * count) {
      top = inOrder(top).slice(0, count);
      threshold = bits[top.at(-1)?.slot ?? 0] as number;
    }
  }
  return { top: inOrder(top).slice(0, count), total };
}

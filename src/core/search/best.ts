export interface Scored {
  slot: number;
  score: number;
}

function inOrder(scored: Scored[]): Scored[] {
  return scored.sort((a, b) => b.score - a.score || a.slot - b.slot);
}

/** The `count` highest positive scores, in order, and how many are positive. Most are passed over unsorted. */
export function best(scores: Float32Array, count: number): { top: Scored[]; total: number } {
  let top: Scored[] = [];
  let threshold = 0;
  let total = 0;

  for (let slot = 0; slot < scores.length; slot++) {
    const score = scores[slot] as number;
    if (score === 0) continue;

    total++;
    if (score <= threshold) continue;

    if (top.push({ slot, score }) >= 2 * count) {
      top = inOrder(top).slice(0, count);
      threshold = top.at(-1)?.score ?? 0;
    }
  }
  return { top: inOrder(top).slice(0, count), total };
}

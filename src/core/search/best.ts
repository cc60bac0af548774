export interface Scored {
  slot: number;
  score: number;
}

function inOrder(scored: Scored[]): Scored[] {
  return scored.sort((a, b) => b.score - a.score || a.slot - b.slot);
}

/** Apart from `best`, because a loop with no calls in it compiles to tighter code. */
function nextAbove(scores: Float32Array, start: number, threshold: number): number {
  let slot = start;
  while (slot < scores.length && (scores[slot] as number) <= threshold) slot++;
  return slot;
}

/** The `count` highest positive scores, in order. Most are passed over unsorted. */
export function best(scores: Float32Array, count: number): Scored[] {
  let top: Scored[] = [];
  let threshold = 0;

  for (
    let slot = nextAbove(scores, 0, 0);
    slot < scores.length;
    slot = nextAbove(scores, slot + 1, threshold)
  ) {
    if (top.push({ slot, score: scores[slot] as number }) < 2 * count) continue;

    top = inOrder(top).slice(0, count);
    threshold = top.at(-1)?.score ?? 0;
  }
  return inOrder(top).slice(0, count);
}

/** Offsets in a text, or indexes of tokens. `end` is the first that is not in it. */
export interface Span {
  start: number;
  end: number;
}

/** How many of a sorted sequence's values are below `limit`. */
export function countBelow(
  length: number,
  valueAt: (index: number) => number | undefined,
  limit: number,
): number {
  let low = 0;
  let high = length;

  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((valueAt(middle) ?? 0) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Whether a span meets any of `sorted`, which do not meet each other. */
export function overlaps(sorted: readonly Span[], { start, end }: Span): boolean {
  const before = countBelow(sorted.length, (index) => sorted[index]?.start, end);
  return (sorted[before - 1]?.end ?? 0) > start;
}

/** Where `piece` stands with no letter or digit next to it, be it in code, a comment or a string. */
export function placesOf(text: string, piece: string): Span[] {
  const places: Span[] = [];
  if (piece === '') return places;

  for (let start = text.indexOf(piece); start !== -1; start = text.indexOf(piece, start + piece.length)) {
    const end = start + piece.length;
    if (!/\w/.test(text.charAt(start - 1) + text.charAt(end))) places.push({ start, end });
  }
  return places;
}

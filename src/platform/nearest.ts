import { listSome } from './text.ts';

const longestCompared = 80;

/** A name without its case and separators, so that `specId`, `spec-id` and `spec_id` are equal. */
export function foldName(name: string): string {
  return name.toLowerCase().replace(/[-_\s]/g, '');
}

/** Edits between two names; swapping neighbours counts as one. */
export function editDistance(from: string, to: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, column) => column);

  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (previous[column] ?? 0) + 1,
        (current[column - 1] ?? 0) + 1,
        (previous[column - 1] ?? 0) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (twoBack[column - 2] ?? 0) + 1 : Number.POSITIVE_INFINITY,
      );
    }
    [twoBack, previous] = [previous, current];
  }
  return previous[to.length] ?? 0;
}

/** The candidates that a mistyped name plausibly meant, best first. */
export function nearest(name: string, candidates: Iterable<string>, count = 3): string[] {
  const wanted = foldName(name.slice(0, longestCompared));
  const tolerance = Math.max(1, Math.floor(wanted.length / 3));
  const close: { candidate: string; distance: number }[] = [];

  for (const candidate of candidates) {
    const folded = foldName(candidate.slice(0, longestCompared));
    const gap = Math.abs(folded.length - wanted.length);
    const distance = gap > tolerance ? gap : editDistance(wanted, folded);
    const overlaps =
      Math.min(folded.length, wanted.length) >= 3 && (folded.includes(wanted) || wanted.includes(folded));

    if (distance <= tolerance || overlaps) close.push({ candidate, distance });
  }

  close.sort((a, b) => a.distance - b.distance);
  return close.slice(0, count).map(({ candidate }) => candidate);
}

/** A sentence that offers the nearest names, or else says what there is. */
export function suggest(name: string, candidates: readonly string[]): string {
  const close = nearest(name, candidates);
  if (close.length > 0) return `Did you mean ${close.join(' or ')}?`;
  return candidates.length === 0 ? 'There are none.' : `Choose from: ${listSome(candidates, 25)}.`;
}

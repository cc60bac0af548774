import { countBits, largestCount } from './inversion.ts';
import type { Postings } from './postings.ts';

/** How soon repeats of a term stop counting, and how much a long document is marked down. */
const saturation = 1.2;
const lengthPenalty = 0.75;

/** The weight of a term that `frequency` of the documents have. */
export function rarity({ size }: Postings<unknown>, frequency: number): number {
  return Math.log(1 + (size - frequency + 0.5) / (frequency + 0.5));
}

/** From 0 to 1: how strongly `count` occurrences mark a document that is `relativeLength` times the average. */
export function presence(count: number, relativeLength: number): number {
  return count / (count + saturation * (1 - lengthPenalty + lengthPenalty * relativeLength));
}

/** Adds the BM25 score of each document for one weighted term to `scores`. Returns how many had none yet. */
export function addScores(
  postings: Postings<unknown>,
  term: number,
  weight: number,
  scores: Float32Array,
): number {
  const list = postings.listOf(term);
  const lengths = postings.lengths.values;
  const perAverage = postings.size / postings.totalLength;
  let fresh = 0;

  for (let at = 0; at < list.length; at++) {
    const posting = list[at] as number;
    const slot = posting >>> countBits;
    const length = lengths[slot] as number;
    if (length === 0) continue;

    const before = scores[slot] as number;
    fresh += Number(before === 0);
    scores[slot] = before + weight * presence(posting & largestCount, length * perAverage);
  }
  return fresh;
}

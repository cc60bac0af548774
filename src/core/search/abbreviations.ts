import type { Postings } from './postings.ts';

/* Notes say `auth` where a question says `authentication`, and the other way round. */

/** Shorter beginnings are shared by chance: `car`, `cargo`. */
const shortest = 4;
const longestBeginning = 40;

/** Each costs a pass over the vocabulary, and a query with more has enough other words. */
export const mostStandIns = 5;

/** The part of a word's weight that its stand-in gets. */
export const standInShare = 0.5;

/** For a word that no document has: the commonest term that it begins, or that begins it. */
export function standInFor({ frequencies, vocabulary }: Postings<unknown>, word: string): number | undefined {
  if (word.length < shortest || !/^\p{L}+$/u.test(word)) return undefined;

  const related = [...vocabulary.terms.holding(word)].filter((term) => term.word.startsWith(word));
  for (let length = shortest; length < Math.min(word.length, longestBeginning); length++) {
    const number = vocabulary.numberOf(word.slice(0, length));
    if (number !== undefined) related.push({ number, word: word.slice(0, length) });
  }

  // Ties go by spelling, because the terms' order depends on the index's past.
  return related
    .filter(({ number }) => frequencies.at(number) > 0 && vocabulary.minor.at(number) === 0)
    .sort((a, b) => frequencies.at(b.number) - frequencies.at(a.number) || (a.word < b.word ? -1 : 1))[0]
    ?.number;
}

import type { Postings } from './postings.ts';

/* Notes say `auth` where a question says `authentication`, and the other way round. */

/** Shorter beginnings are shared by chance: `car`, `cargo`. */
const shortest = 4;

/** Each costs a pass over the vocabulary, and a query with more has enough other words. */
export const mostStandIns = 5;

/** The part of a word's weight that its stand-in gets. */
export const standInShare = 0.5;

/** For a word that no document has: the commonest term that it begins, or that begins it. */
export function standInFor({ frequencies, vocabulary }: Postings<unknown>, word: string): number | undefined {
  if (word.length < shortest || !/^\p{L}+$/u.test(word)) return undefined;

  const { minor, terms } = vocabulary;
  let found: number | undefined;
  let most = 1;

  for (let term = 0; term < terms.length; term++) {
    if (frequencies.at(term) < most || minor.at(term) === 1) continue;

    const text = terms[term] as string;
    if (!text.startsWith(word) && !(text.length >= shortest && word.startsWith(text))) continue;

    // Ties go by spelling, because the terms' order depends on the index's past.
    if (found === undefined || frequencies.at(term) > most || text < (terms[found] as string)) {
      found = term;
      most = frequencies.at(term);
    }
  }
  return found;
}

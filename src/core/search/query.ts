import { mostStandIns, standInFor, standInShare } from './abbreviations.ts';
import { rarity } from './bm25.ts';
import { compoundsOf, hyphenated, joinedTerm } from './compounds.ts';
import { stopWords } from './english.ts';
import type { Postings } from './postings.ts';
import { termsOf } from './terms.ts';
import { wordsOf } from './vocabulary.ts';

/** One word of a query, which a document has if it has any of the terms. */
export interface Sought {
  terms: number[];
  weight: number;
}

export interface Query {
  words: Sought[];
  /** The terms in the order given. */
  sequence: number[];
  /** Words that no document has count too. */
  weight: number;
}

/** Stop words count only when there are no others. */
function tellingTerms(text: string): string[] {
  const terms = wordsOf(text).flatMap(termsOf);
  const telling = terms.filter((term) => !stopWords.has(term));
  return telling.length > 0 ? telling : terms;
}

/** The ways to write each word: `email` may be `e-mail`, and each part of `e-mail` may be in `email`. */
function spellingsOf(text: string, terms: string[], isKnown: (term: string) => boolean): Set<string>[] {
  const spellings = new Map<string, Set<string>>();
  const seek = (term: string): unknown => spellings.set(term, new Set([term, hyphenated(term)]));
  for (const term of terms) seek(term);

  for (const { parts, joined } of compoundsOf(text)) {
    const whole = joinedTerm(joined);
    if (!isKnown(whole) || stopWords.has(whole) || terms.includes(whole)) continue;

    const sought = parts.flatMap(termsOf).filter((part) => spellings.has(part));
    for (const part of sought) spellings.get(part)?.add(whole);
    // Both parts of `to-do` are stop words.
    if (sought.length === 0) seek(whole);
  }
  return [...spellings.values()];
}

/** What to look for in the documents, and what each word is worth among them. */
export function weighQuery(postings: Postings<unknown>, text: string): Query {
  const { frequencies, vocabulary } = postings;
  const known = (term: string): number[] => {
    const number = vocabulary.numberOf(term);
    return number !== undefined && frequencies.at(number) > 0 ? [number] : [];
  };

  const given = tellingTerms(text);
  const words: Sought[] = [];
  const unknown: string[] = [];
  let queryWeight = 0;

  for (const [word = '', ...others] of spellingsOf(text, given, (term) => known(term).length > 0)) {
    const terms = [word, ...others].flatMap(known);
    const weight = rarity(postings, Math.max(0, ...terms.map((term) => frequencies.at(term))));

    queryWeight += weight;
    if (terms.length > 0) words.push({ terms, weight });
    else unknown.push(word);
  }

  for (const word of unknown.slice(0, mostStandIns)) {
    const term = standInFor(postings, word);
    if (term === undefined || words.some(({ terms }) => terms.includes(term))) continue;
    words.push({ terms: [term], weight: standInShare * rarity(postings, frequencies.at(term)) });
  }

  const sequence = given.flatMap((term) => vocabulary.numberOf(term) ?? []);
  return { words, sequence, weight: queryWeight };
}

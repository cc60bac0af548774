import { countBits } from './inversion.ts';
import type { Postings } from './postings.ts';
import { termsOf } from './terms.ts';
import { wordsOf } from './vocabulary.ts';

/* A text that holds a string has a word around each of the string's words, so the vocabulary narrows the search. */

/** A fragment that more words hold than this narrows nothing. */
const mostWords = 5_000;

/** Checking this many documents is quicker than looking through the vocabulary again. */
const fewEnough = 100;

const mostFragments = 3;

/** Groups of terms, cheapest to find first. A document that holds `text` has a term of each group. */
function* requiredTerms({ frequencies, vocabulary }: Postings<unknown>, text: string): Generator<number[]> {
  const rarer = (a: number, b: number): number => (frequencies.at(b) < frequencies.at(a) ? b : a);
  const longest = (words: string[]): string[] =>
    words.toSorted((a, b) => b.length - a.length).slice(0, mostFragments);

  // Only the first and the last can be part of a longer word.
  const fragments = wordsOf(text.toLowerCase());
  const wholeWords = fragments.slice(1, -1).filter((word) => /^[a-z]+$/.test(word));
  for (const word of longest(wholeWords))
    yield termsOf(word).flatMap((term) => vocabulary.numberOf(term) ?? []);

  for (const fragment of longest(fragments.filter((word) => !wholeWords.includes(word)))) {
    const words = vocabulary.wordsHolding(fragment, mostWords);
    if (words?.every((terms) => terms.length > 0)) yield words.map((terms) => terms.reduce(rarer));
  }
}

/** Documents that may hold `text` in any letter case. None that does is left out. */
export function candidatesHolding<Key>(postings: Postings<Key>, text: string): Key[] {
  const { keys, lengths } = postings;

  // By slot: how many of the groups used so far the document has a term of.
  const held = new Uint8Array(keys.length);
  let used = 0;

  for (const terms of requiredTerms(postings, text)) {
    let left = 0;
    for (const term of new Set(terms)) left += advance(held, used, postings.listOf(term));

    used++;
    if (left <= fewEnough) break;
  }

  const found: Key[] = [];
  for (let slot = held.indexOf(used); slot !== -1; slot = held.indexOf(used, slot + 1)) {
    if (lengths.at(slot) > 0) found.push(keys[slot] as Key);
  }
  return found;
}

/** Counts one more group for the documents of `list` that have had all so far, and returns how many those are. */
function advance(held: Uint8Array, used: number, list: Uint32Array): number {
  let count = 0;

  for (let at = 0; at < list.length; at++) {
    const slot = (list[at] as number) >>> countBits;
    const hasAll = Number(held[slot] === used);
    held[slot] = (held[slot] as number) + hasAll;
    count += hasAll;
  }
  return count;
}

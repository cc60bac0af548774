import { countBits, type Postings } from './postings.ts';
import { wordsOf } from './vocabulary.ts';

/* A text that holds a string has a word around each of the string's words, so the vocabulary narrows the search. */

/** A fragment that more words hold than this narrows nothing. */
const mostWords = 5_000;

/** Checking this many documents is quicker than looking through the vocabulary again. */
const fewEnough = 100;

/** Documents that may hold `text` in any letter case. None that does is left out. */
export function candidatesHolding<Key>(postings: Postings<Key>, text: string): Key[] {
  const { frequencies, keys, lengths, lists, slots, vocabulary } = postings;
  const rarer = (a: number, b: number): number => (frequencies.at(b) < frequencies.at(a) ? b : a);
  const fragments = wordsOf(text.toLowerCase()).sort((a, b) => b.length - a.length);

  // By slot: how many of the fragments used so far the document may hold.
  const held = new Uint8Array(keys.length);
  let used = 0;

  for (const fragment of fragments.slice(0, 3)) {
    const words = vocabulary.wordsHolding(fragment, mostWords);
    if (!words || words.some((terms) => terms.length === 0)) continue;

    let left = 0;
    for (const term of new Set(words.map((terms) => terms.reduce(rarer)))) {
      const list = lists.get(term);
      for (let at = 0; at < list.length; at++) {
        const slot = (list[at] as number) >>> countBits;
        if (held[slot] !== used) continue;

        held[slot] = used + 1;
        left++;
      }
    }
    used++;
    if (left <= fewEnough) break;
  }
  if (used === 0) return [...slots.keys()];

  const found: Key[] = [];
  for (let slot = held.indexOf(used); slot !== -1; slot = held.indexOf(used, slot + 1)) {
    if (lengths.at(slot) > 0) found.push(keys[slot] as Key);
  }
  return found;
}

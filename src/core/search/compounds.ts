import { termsOf } from './terms.ts';

/* `e-mail`, `file_name` and `Node.js` are also written as one word. */

export interface Compound {
  parts: [string, string];
  /** In lower case. */
  joined: string;
}

const letters = '[\\p{Ll}\\p{Lu}\\p{M}]+';

/** It starts at the mark, so that text without one is passed over quickly. */
const joint = new RegExp(`[-_.\u2010\u2011](?=(${letters}))(?<=(${letters}).)`, 'gu');

/** Each two words that a hyphen, an underscore or a dot joins. */
export function compoundsOf(text: string): Compound[] {
  if (text.search(joint) === -1) return [];

  return [...text.matchAll(joint)].map(([, right = '', left = '']) => ({
    parts: [left, right],
    joined: (left + right).toLowerCase(),
  }));
}

/** The term of a compound that is written as one word. */
export function joinedTerm(joined: string): string {
  return termsOf(joined).at(-1) ?? joined;
}

/** What an index calls `term` where a text has it in two parts. No word has such a term. */
export function hyphenated(term: string): string {
  return `-${term}`;
}

/** For telling whether two texts share a word: the terms of one, with those of its compounds as one word. */
export function termsInAnySpelling(text: string): string[] {
  return [...termsOf(text), ...compoundsOf(text).map(({ joined }) => joinedTerm(joined))];
}

import { baseForms, stopWords } from './english.ts';
import { stem } from './stem.ts';

const spaceless = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{sc=${script}}`)
  .join('')
  .concat('ー');

/** A run in a script without spaces, a name like `C++` or `F#`, a word in any other script, or a pictograph. */
const runs = new RegExp(
  `([${spaceless}]+)|([A-Za-z](?:\\+\\+|#))|(?:(?![${spaceless}])[\\p{L}\\p{N}\\p{M}])+|\\p{ExtPict}`,
  'gu',
);
const identifierParts = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}]+|\p{N}+/gu;

/** Latin, Greek and Cyrillic accents, Hebrew and Arabic vowel points, and marks that have no shape. */
const accents = /[\u0300-\u036f]|[\u05b0-\u05bd]|[\u064b-\u065f]|[\ufe00-\ufe0f]|\u00ad/g;

/** Letters whose accent is not a separate mark. */
const plainLetters: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
};

function termOf(word: string): string {
  if (stopWords.has(word)) return word;

  // "Thoughts" must end up where "thought" does.
  const stemmed = stem(word);
  const base = baseForms.get(word) ?? baseForms.get(stemmed);
  return base ? stem(base) : stemmed;
}

function lowerCase(word: string): string {
  return word.toLowerCase().replace(/[ßæœøłđıς]/g, (letter) => plainLetters[letter] ?? letter);
}

/** Word boundaries are unknown here, so every character and every pair of neighbours is a term. */
function charactersAndPairs(run: string): string[] {
  return [...run].flatMap((character, index, all) =>
    index > 0 ? [all[index - 1] + character, character] : character,
  );
}

/** An identifier gives its words, then itself, so that `github` finds `GitHub`. */
function identifierTerms(word: string): string[] {
  // The stemmer takes no `s` from `JWTs` or `CPUs`.
  const parts = (word.match(identifierParts) ?? []).map((part) => part.replace(/(?<=\p{Lu}{2})s$/u, ''));
  const terms = parts.map((part) => termOf(lowerCase(part)));
  const whole = termOf(lowerCase(word));
  return terms.length === 1 && terms[0] === whole ? terms : [...terms, whole];
}

/** What a text is searched by, in order: its words without case, accents, punctuation or endings. */
export function termsOf(text: string): string[] {
  if (/^\d+$/.test(text)) return [text];
  if (/^[A-Z]?[a-z]+$/.test(text)) return [termOf(text.toLowerCase())];
  if (/^[A-Za-z\d]+$/.test(text)) return identifierTerms(text);

  const folded = text.normalize('NFKD').replace(accents, '').normalize('NFC');
  return [...folded.matchAll(runs)].flatMap(([run, unspaced, signed]) => {
    if (signed) return [lowerCase(run.charAt(0)), lowerCase(run)];
    return unspaced ? charactersAndPairs(run) : identifierTerms(run);
  });
}

/* The Porter2 (Snowball English) stemming algorithm. `Y` stands for a y that acts as a consonant. */

/** From pairs of `word:replacement`. */
function table(pairs: string): Map<string, string> {
  return new Map(pairs.split(/\s+/).map((pair) => [pair.split(':')[0] ?? '', pair.split(':')[1] ?? '']));
}

interface Step {
  /** Finds the longest suffix that has a replacement. */
  pattern: RegExp;
  replacements: Map<string, string>;
}

function suffixes(pairs: string): Step {
  const replacements = table(pairs);
  return { pattern: new RegExp(`(?:${[...replacements.keys()].join('|')})$`), replacements };
}

const exceptions =
  table(`skis:ski skies:sky sky:sky dying:die lying:lie tying:tie idly:idl gently:gentl ugly:ugli
    early:earli only:onli singly:singl news:news atlas:atlas cosmos:cosmos bias:bias andes:andes`);
const finalAfterPlural = /^(?:inning|outing|canning|herring|earring|proceed|exceed|succeed)$/;

const derivations = suffixes(`tional:tion enci:ence anci:ance abli:able entli:ent izer:ize ization:ize
  ational:ate ation:ate ator:ate alism:al aliti:al alli:al fulness:ful ousli:ous ousness:ous iveness:ive
  iviti:ive biliti:ble bli:ble logi:log fulli:ful lessli:less cli:c dli:d eli:e gli:g hli:h kli:k mli:m
  nli:n rli:r tli:t`);
const qualities = suffixes('tional:tion ational:ate alize:al icate:ic iciti:ic ical:ic ful ness ative');
const residues = suffixes(
  'al ance ence er ic able ible ant ement ment ent ism ate iti ous ive ize sion:s tion:t',
);

/** Where the region after the first vowel and consonant from `start` begins. */
function regionAfter(word: string, start: number): number {
  const found = word.slice(start).search(/[aeiouy][^aeiouy]/);
  return found === -1 ? word.length : start + found + 2;
}

function endsInShortSyllable(word: string): boolean {
  return /[^aeiouy][aeiouy][^aeiouywxY]$|^[aeiouy][^aeiouy]$/.test(word);
}

function withoutPlural(word: string): string {
  if (word.endsWith('sses')) return word.slice(0, -2);
  if (/ie[ds]$/.test(word)) return word.slice(0, word.length > 4 ? -2 : -1);
  return /[aeiouy].*[^us]s$/.test(word) ? word.slice(0, -1) : word;
}

function withoutTense(word: string, firstRegion: number): string {
  const agreed = word.search(/eed(?:ly)?$/);
  if (agreed !== -1) return agreed >= firstRegion ? word.slice(0, agreed + 2) : word;

  const base = word.replace(/(?:ed|ing)(?:ly)?$/, '');
  if (base === word || !/[aeiouy]/.test(base)) return word;
  if (/(?:at|bl|iz)$/.test(base)) return `${base}e`;
  if (/..([bdfgmnprt])\1$/.test(base)) return base.slice(0, -1);
  return base.length <= firstRegion && endsInShortSyllable(base) ? `${base}e` : base;
}

function replacing(word: string, { pattern, replacements }: Step, region: number): string {
  const start = word.search(pattern);
  if (start === -1) return word;

  const suffix = word.slice(start);
  // In these, the first letter is a condition, and may lie before the region.
  const context = /^(?:[^b]li|logi|[st]ion)$/.test(suffix) ? 1 : 0;
  return start + context >= region ? word.slice(0, start) + replacements.get(suffix) : word;
}

/** The stem of a lower-case English word. Any other word is returned as it is. */
export function stem(given: string): string {
  if (!/^[a-z]{3,40}$/.test(given)) return given;

  const exception = exceptions.get(given);
  if (exception) return exception;

  let word = given.includes('y') ? given.replace(/(^|[aeiouy])y/g, '$1Y') : given;
  const first = word.match(/^(?:gener|commun|arsen)/)?.[0].length ?? regionAfter(word, 0);
  const second = regionAfter(word, first);

  word = withoutPlural(word);
  if (finalAfterPlural.test(word)) return word;

  word = withoutTense(word, first).replace(/(?<=.[^aeiouy])[yY]$/, 'i');
  word = replacing(word, derivations, first);
  word = replacing(word, qualities, word.endsWith('ative') ? second : first);
  word = replacing(word, residues, second);

  const last = word.length - 1;
  const silentE = word.endsWith('e') && last >= (endsInShortSyllable(word.slice(0, last)) ? second : first);
  const doubledL = word.endsWith('ll') && last >= second;
  return (silentE || doubledL ? word.slice(0, last) : word).toLowerCase();
}

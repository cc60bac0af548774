import { compoundsOf, hyphenated, joinedTerm } from './compounds.ts';
import { stopWords } from './english.ts';
import { Integers } from './integers.ts';
import { termsOf } from './terms.ts';
import { WordList } from './word-list.ts';
import { firstHash, hashesOf, secondHash, WordTable } from './word-table.ts';

/** A word runs to the next ASCII character that is no letter, digit, `+` or `#`. `termsOf` splits it further. */
const inWord = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z\d+#]/i.test(String.fromCharCode(code))),
);

export function wordsOf(text: string): string[] {
  return text.match(/[A-Za-z\d+#\u0080-\uffff]+/g) ?? [];
}

/** Numbers the terms of many texts. Each distinct word is analysed once, and then found without being copied. */
export class Vocabulary {
  readonly terms = new WordList();
  /** 1 for each term that adds nothing to a text: a stop word, or the repeat of a compound's two parts. */
  readonly minor = new Integers();

  /** Each term's number plus one. */
  private readonly numbers = new WordTable();
  /** In lower case. */
  private readonly words = new WordList();
  /** The terms of word `n` are `wordTerms` from `termStarts[n]` to `termStarts[n + 1]`. */
  private readonly wordTerms = new Integers();
  private readonly termStarts = new Integers();
  private readonly table = new WordTable();

  constructor() {
    this.termStarts.push(0);
  }

  numberOf(term: string): number | undefined {
    const value = this.numbers.get(...hashesOf(term));
    return value === 0 ? undefined : value - 1;
  }

  /** Appends the number of each term of `text` to `output`. */
  read(text: string, output: Integers): void {
    this.readWords(text, output);

    for (const { joined } of compoundsOf(text)) {
      const hashes = hashesOf(hyphenated(joined));
      const value =
        this.table.get(...hashes) ||
        this.table.set(...hashes, this.number(hyphenated(joinedTerm(joined)), true) + 1);
      output.push(value - 1);
    }
  }

  /** The terms of each known word that holds the lower-case `fragment`; undefined when more than `most` do. */
  wordsHolding(fragment: string, most: number): Uint32Array[] | undefined {
    const found: Uint32Array[] = [];
    for (const { number } of this.words.holding(fragment)) {
      if (found.push(this.termsOfWord(number)) > most) return undefined;
    }
    return found;
  }

  private readWords(text: string, output: Integers): void {
    const { table } = this;
    let start = 0;
    let first = 0;
    let second = 0;

    for (let end = 0; end <= text.length; end++) {
      const code = end < text.length ? text.charCodeAt(end) : 0;
      if (code > 127 || inWord[code] === 1) {
        first = firstHash(first, code);
        second = secondHash(second, code);
        continue;
      }

      if (end > start) {
        const value =
          table.get(first, second) || table.set(first, second, this.learn(text.slice(start, end)));
        if (value > 0) output.push(value - 1);
        else for (const term of this.termsOfWord(~value)) output.push(term);
      }
      start = end + 1;
      first = 0;
      second = 0;
    }
  }

  private termsOfWord(word: number): Uint32Array {
    return this.wordTerms.values.subarray(this.termStarts.at(word), this.termStarts.at(word + 1));
  }

  /** Returns what the table holds for a word: its only term plus one, or else the complement of its own number. */
  private learn(text: string): number {
    const terms = termsOf(text).map((term) => this.number(term));
    for (const term of terms) this.wordTerms.push(term);
    this.termStarts.push(this.wordTerms.length);

    const word = this.words.push(text.toLowerCase());
    return terms.length === 1 ? (terms[0] as number) + 1 : ~word;
  }

  private number(term: string, isMinor?: true): number {
    const [first, second] = hashesOf(term);
    const known = this.numbers.get(first, second);
    if (known > 0) return known - 1;

    this.minor.push(Number(isMinor ?? stopWords.has(term)));
    return this.numbers.set(first, second, this.terms.push(term) + 1) - 1;
  }
}

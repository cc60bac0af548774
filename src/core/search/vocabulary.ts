import { stopWords } from './english.ts';
import { Integers } from './integers.ts';
import { termsOf } from './terms.ts';
import { WordTable } from './word-table.ts';

/** A word runs to the next ASCII character that is no letter, digit, `+` or `#`. `termsOf` splits it further. */
const inWord = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z\d+#]/i.test(String.fromCharCode(code))),
);

export function wordsOf(text: string): string[] {
  return text.match(/[A-Za-z\d+#\u0080-\uffff]+/g) ?? [];
}

/** Numbers the terms of many texts. Each distinct word is analysed once, and then found without being copied. */
export class Vocabulary {
  readonly terms: string[] = [];
  /** 1 for each term that is a stop word. */
  readonly stops = new Integers();

  private readonly numbers = new Map<string, number>();
  private readonly words: string[] = [];
  /** The terms of word `n` are `wordTerms` from `termStarts[n]` to `termStarts[n + 1]`. */
  private readonly wordTerms = new Integers();
  private readonly termStarts = new Integers();
  private readonly table = new WordTable();
  /** The words in lower case, one a line, in blocks so that a new word does not copy all the others. */
  private readonly blocks: string[] = [];
  private wordsInBlocks = 0;

  constructor() {
    this.termStarts.push(0);
  }

  numberOf(term: string): number | undefined {
    return this.numbers.get(term);
  }

  /** Appends the number of each term of `text` to `output`. */
  read(text: string, output: Integers): void {
    const { table } = this;
    let start = 0;
    let first = 0;
    let second = 0;

    for (let end = 0; end <= text.length; end++) {
      const code = end < text.length ? text.charCodeAt(end) : 0;
      if (code > 127 || inWord[code] === 1) {
        first = Math.imul(first ^ code, 0x01000193);
        second = Math.imul((second ^ (second >>> 15)) + code, 0x2c1b3c6d);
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

  /** The terms of each known word that holds the lower-case `fragment`; undefined when more than `most` do. */
  wordsHolding(fragment: string, most: number): Uint32Array[] | undefined {
    const found: Uint32Array[] = [];
    const blockSize = 256;

    for (
      let block = Math.floor(this.wordsInBlocks / blockSize);
      this.wordsInBlocks < this.words.length;
      block++
    ) {
      this.wordsInBlocks = Math.min(this.words.length, (block + 1) * blockSize);
      this.blocks[block] = this.words
        .slice(block * blockSize, this.wordsInBlocks)
        .join('\n')
        .toLowerCase();
    }

    for (const [block, text] of this.blocks.entries()) {
      let word = block * blockSize;
      let lineEnd = -1;

      for (let at = text.indexOf(fragment); at !== -1; at = text.indexOf(fragment, lineEnd)) {
        for (; lineEnd < at; word++) lineEnd = (text.indexOf('\n', lineEnd + 1) + 1 || text.length + 1) - 1;
        found.push(this.termsOfWord(word - 1));
      }
      if (found.length > most) return undefined;
    }
    return found;
  }

  private termsOfWord(word: number): Uint32Array {
    return this.wordTerms.values.subarray(this.termStarts.at(word), this.termStarts.at(word + 1));
  }

  /** Returns what the table holds for a word: its only term plus one, or else the complement of its own number. */
  private learn(text: string): number {
    const terms = termsOf(text).map((term) => this.numbers.get(term) ?? this.number(term));
    for (const term of terms) this.wordTerms.push(term);
    this.termStarts.push(this.wordTerms.length);

    const word = this.words.push(text) - 1;
    return terms.length === 1 ? (terms[0] as number) + 1 : ~word;
  }

  private number(term: string): number {
    this.numbers.set(term, this.terms.length);
    this.stops.push(Number(stopWords.has(term)));
    return this.terms.push(term) - 1;
  }
}

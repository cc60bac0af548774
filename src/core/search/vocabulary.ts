import { stopWords } from './english.ts';
import { Integers } from './integers.ts';
import { termsOf } from './terms.ts';

/** A word runs to the next ASCII character that is no letter or digit. `termsOf` splits it further. */
const inWord = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[a-z\d]/i.test(String.fromCharCode(code))),
);

export function wordsOf(text: string): string[] {
  return text.match(/[A-Za-z\d\u0080-\uffff]+/g) ?? [];
}

/** Numbers the terms of many texts. Each distinct word is analysed once, and then found without being copied. */
export class Vocabulary {
  readonly terms: string[] = [];
  /** 1 for each term that is a stop word. */
  readonly stops = new Integers();

  private readonly numbers = new Map<string, number>();
  private readonly words: string[] = [];
  private readonly hashes = new Integers();
  /** The terms of word `n` are `wordTerms` from `termStarts[n]` to `termStarts[n + 1]`. */
  private readonly wordTerms = new Integers();
  private readonly termStarts = new Integers();
  /** Open addressing, from a hash to a word's number plus one. */
  private table = new Uint32Array(1_024);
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
    let start = 0;
    let hash = 0;

    for (let end = 0; end <= text.length; end++) {
      const code = end < text.length ? text.charCodeAt(end) : 0;
      if (code > 127 || inWord[code] === 1) {
        hash = Math.imul(hash ^ code, 0x01000193);
        continue;
      }

      if (end > start) {
        const word = this.find(text, start, end, (hash ^ (hash >>> 15)) & 0x3fffffff);
        const last = this.termStarts.at(word + 1);
        for (let at = this.termStarts.at(word); at < last; at++) output.push(this.wordTerms.at(at));
      }
      start = end + 1;
      hash = 0;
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
        found.push(this.wordTerms.values.subarray(this.termStarts.at(word - 1), this.termStarts.at(word)));
      }
      if (found.length > most) return undefined;
    }
    return found;
  }

  private find(text: string, start: number, end: number, hash: number): number {
    const mask = this.table.length - 1;

    for (let place = hash & mask; this.table[place] !== 0; place = (place + 1) & mask) {
      const word = (this.table[place] as number) - 1;
      if (this.hashes.at(word) !== hash) continue;

      const known = this.words[word] as string;
      let same = 0;
      while (same < known.length && known.charCodeAt(same) === text.charCodeAt(start + same)) same++;
      if (same === known.length && same === end - start) return word;
    }
    return this.learn(text.slice(start, end), hash);
  }

  private learn(text: string, hash: number): number {
    for (const term of termsOf(text)) this.wordTerms.push(this.numbers.get(term) ?? this.number(term));
    this.termStarts.push(this.wordTerms.length);
    this.hashes.push(hash);

    const word = this.words.push(text) - 1;
    if (this.words.length * 2 > this.table.length) {
      this.table = new Uint32Array(this.table.length * 4);
      for (let earlier = 0; earlier < word; earlier++) this.place(earlier);
    }
    this.place(word);
    return word;
  }

  private place(word: number): void {
    const mask = this.table.length - 1;
    let place = this.hashes.at(word) & mask;

    while (this.table[place] !== 0) place = (place + 1) & mask;
    this.table[place] = word + 1;
  }

  private number(term: string): number {
    this.numbers.set(term, this.terms.length);
    this.stops.push(Number(stopWords.has(term)));
    return this.terms.push(term) - 1;
  }
}

/** Integers in an entry: two hashes and a value. */
const width = 3;

/* Each hash starts at 0, and takes in one character at a time. */

export function firstHash(hash: number, code: number): number {
  return Math.imul(hash ^ code, 0x01000193);
}

export function secondHash(hash: number, code: number): number {
  return Math.imul((hash ^ (hash >>> 15)) + code, 0x2c1b3c6d);
}

export function hashesOf(word: string): [first: number, second: number] {
  let first = 0;
  let second = 0;

  for (let at = 0; at < word.length; at++) {
    first = firstHash(first, word.charCodeAt(at));
    second = secondHash(second, word.charCodeAt(at));
  }
  return [first, second];
}

/**
 * From a word's two 32-bit hashes to a value other than 0. The word itself is never compared: among a million
 * words, the odds that any two share both hashes are below one in ten million.
 */
export class WordTable {
  private entries = new Int32Array(1_024 * width);
  private mask = 1_023;
  private count = 0;

  /** 0 for an unknown word. */
  get(first: number, second: number): number {
    return this.entries[this.placeOf(first, second) + 2] as number;
  }

  set(first: number, second: number, value: number): number {
    if (++this.count * 2 > this.mask) this.grow();

    this.put(first, second, value);
    return value;
  }

  private put(first: number, second: number, value: number): void {
    const place = this.placeOf(first, second);
    this.entries[place] = first;
    this.entries[place + 1] = second;
    this.entries[place + 2] = value;
  }

  /** The word's entry, or the empty one where it belongs. */
  private placeOf(first: number, second: number): number {
    const { entries, mask } = this;

    for (let index = (first ^ (second >>> 11)) & mask; ; index = (index + 1) & mask) {
      const place = index * width;
      if (entries[place + 2] === 0 || (entries[place] === first && entries[place + 1] === second))
        return place;
    }
  }

  private grow(): void {
    const old = this.entries;
    this.entries = new Int32Array(old.length * 2);
    this.mask = this.mask * 2 + 1;

    for (let place = 0; place < old.length; place += width) {
      const value = old[place + 2] as number;
      if (value !== 0) this.put(old[place] as number, old[place + 1] as number, value);
    }
  }
}

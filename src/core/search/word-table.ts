/** Integers in an entry: two hashes and a value. */
const width = 3;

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
    this.entries = new Int32Array(old.length * 4);
    this.mask = this.mask * 4 + 3;

    for (let place = 0; place < old.length; place += width) {
      const value = old[place + 2] as number;
      if (value !== 0) this.put(old[place] as number, old[place + 1] as number, value);
    }
  }
}

import { IntegerLists, Integers } from './integers.ts';
import { Vocabulary } from './vocabulary.ts';

/** A posting is one integer: a document's slot, then this many bits for how often it has the term. */
export const countBits = 6;
export const largestCount = 2 ** countBits - 1;

/** Which documents have each term, and which terms each document has. A changed document gets a new slot. */
export class Postings<Key> {
  readonly vocabulary = new Vocabulary();
  readonly slots = new Map<Key, number>();
  /** By slot. */
  keys: Key[] = [];
  /** By slot: one more than the number of terms that are no stop words, or 0 once the document is removed. */
  lengths = new Integers();
  /** By term: how many documents have it. */
  frequencies = new Integers();
  lists = new IntegerLists();
  totalLength = 0;

  /** The terms of every document in order, and where each slot's end. */
  private sequences = new Integers();
  private ends = new Integers();
  private readonly counts = new Integers();
  /** How many slots and terms belong to removed documents. */
  private waste = 0;

  sequenceOf(slot: number): Uint32Array {
    return this.sequences.values.subarray(this.startOf(slot), this.ends.at(slot));
  }

  /** The title's terms are there twice. */
  set(key: Key, title: string, body: readonly string[]): void {
    this.delete(key);

    const { sequences, vocabulary } = this;
    const start = sequences.length;
    vocabulary.read(title, sequences);
    for (let at = start, end = sequences.length; at < end; at++) sequences.push(sequences.at(at));

    for (const text of body) vocabulary.read(text, sequences);
    this.post(key);
  }

  delete(key: Key): void {
    const slot = this.slots.get(key);
    if (slot === undefined) return;

    for (const term of new Set(this.sequenceOf(slot))) this.frequencies.add(term, -1);
    this.totalLength -= this.lengths.at(slot);
    this.lengths.values[slot] = 0;
    this.slots.delete(key);

    this.waste += this.sequenceOf(slot).length + 1;
    if (this.waste > (this.sequences.length + this.keys.length) / 2) this.compact();
  }

  private startOf(slot: number): number {
    return slot === 0 ? 0 : this.ends.at(slot - 1);
  }

  /** Makes a document of the terms that follow the last slot's. */
  private post(key: Key): void {
    const { counts, frequencies, sequences, vocabulary } = this;
    while (counts.length < vocabulary.terms.length) counts.push(0);
    while (frequencies.length < vocabulary.terms.length) frequencies.push(0);

    const slot = this.keys.push(key) - 1;
    const start = this.startOf(slot);
    let length = 1;

    for (let at = start; at < sequences.length; at++) counts.add(sequences.at(at), 1);
    for (let at = start; at < sequences.length; at++) {
      const term = sequences.at(at);
      const count = counts.at(term);
      if (count === 0) continue;

      this.lists.push(term, (slot << countBits) | Math.min(count, largestCount));
      frequencies.add(term, 1);
      counts.values[term] = 0;
      if (vocabulary.stops.at(term) === 0) length += count;
    }

    this.slots.set(key, slot);
    this.ends.push(sequences.length);
    this.lengths.push(length);
    this.totalLength += length;
  }

  private compact(): void {
    const kept = [...this.slots].map(([key, slot]) => ({ key, terms: this.sequenceOf(slot) }));

    this.keys = [];
    this.lengths = new Integers();
    this.frequencies = new Integers();
    this.lists = new IntegerLists();
    this.sequences = new Integers();
    this.ends = new Integers();
    this.totalLength = 0;
    this.waste = 0;

    for (const { key, terms } of kept) {
      for (const term of terms) this.sequences.push(term);
      this.post(key);
    }
  }
}

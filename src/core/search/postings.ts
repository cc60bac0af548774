import { Integers } from './integers.ts';
import { Inversion } from './inversion.ts';
import { Vocabulary } from './vocabulary.ts';

/** Which terms each document has, and which documents have each term. A changed document gets a new slot. */
export class Postings<Key> {
  readonly vocabulary = new Vocabulary();
  /** By slot. */
  keys: Key[] = [];
  /** By slot: one more than the number of terms that are not minor, or 0 once the document is removed. */
  lengths = new Integers();
  /** By term: how many documents have it. */
  frequencies = new Integers();
  /** The terms of every document in order. */
  sequences = new Integers();
  /** By slot: where its terms end. */
  ends = new Integers();
  /** How many documents there are. */
  size = 0;
  totalLength = 0;

  private inversion = new Inversion(this);
  /** By term: one more than the last slot that has it. */
  private lastSlots = new Integers();
  private slots?: Map<Key, number>;
  /** How many slots and terms belong to removed documents. */
  private waste = 0;

  sequenceOf(slot: number): Uint32Array {
    return this.sequences.values.subarray(this.startOf(slot), this.ends.at(slot));
  }

  startOf(slot: number): number {
    return slot === 0 ? 0 : this.ends.at(slot - 1);
  }

  /** A posting for each document that has the term. Some may be of removed documents. */
  listOf(term: number): Uint32Array {
    return this.inversion.listOf(term);
  }

  slotOf(key: Key): number | undefined {
    // Made when first needed, which is never in an index that is only filled and searched.
    if (!this.slots) {
      this.slots = new Map();
      for (const slot of this.keys.keys()) this.slots.set(this.keys[slot] as Key, slot);
    }
    return this.slots.get(key);
  }

  /** `key` must be new. The title's terms are there twice. */
  add(key: Key, title: string, body: readonly string[]): void {
    const { sequences, vocabulary } = this;
    const start = sequences.length;
    vocabulary.read(title, sequences);
    for (let at = start, end = sequences.length; at < end; at++) sequences.push(sequences.at(at));

    for (const text of body) vocabulary.read(text, sequences);
    this.post(key);
  }

  delete(key: Key): void {
    const slot = this.slotOf(key);
    if (slot === undefined) return;

    for (const term of new Set(this.sequenceOf(slot))) this.frequencies.add(term, -1);
    this.size--;
    this.totalLength -= this.lengths.at(slot);
    this.lengths.values[slot] = 0;
    this.slots?.delete(key);

    this.waste += this.sequenceOf(slot).length + 1;
    if (this.waste > (this.sequences.length + this.keys.length) / 2) this.compact();
  }

  /** Makes a document of the terms that follow the last slot's. */
  private post(key: Key): void {
    const { terms, minor } = this.vocabulary;
    const frequencies = this.frequencies.lengthen(terms.length);
    const lastSlots = this.lastSlots.lengthen(terms.length);
    const { values, length: end } = this.sequences;

    const slot = this.keys.push(key) - 1;
    let length = 1;

    for (let at = this.startOf(slot); at < end; at++) {
      const term = values[at] as number;
      frequencies[term] = (frequencies[term] as number) + Number(lastSlots[term] !== slot + 1);
      lastSlots[term] = slot + 1;
      length += 1 - minor.at(term);
    }

    this.slots?.set(key, slot);
    this.ends.push(end);
    this.lengths.push(length);
    this.size++;
    this.totalLength += length;
  }

  private compact(): void {
    const kept = [...(this.slots ?? [])].map(([key, slot]) => ({ key, terms: this.sequenceOf(slot) }));

    this.keys = [];
    this.lengths = new Integers();
    this.frequencies = new Integers();
    this.sequences = new Integers();
    this.ends = new Integers();
    this.lastSlots = new Integers();
    this.inversion = new Inversion(this);
    this.size = 0;
    this.totalLength = 0;
    this.waste = 0;

    for (const { key, terms } of kept) {
      for (const term of terms) this.sequences.push(term);
      this.post(key);
    }
  }
}

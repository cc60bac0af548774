import type { Integers } from './integers.ts';

/** A posting is one integer: a document's slot, then this many bits for how often it has the term. */
export const countBits = 6;
export const largestCount = 2 ** countBits - 1;

/** Filing every term costs about as much as this many scans for one. */
const scansPerFiling = 12;

interface Documents {
  sequences: Integers;
  ends: Integers;
  lengths: Integers;
  frequencies: Integers;
}

/** Counts a term once more for `slot` in the list from `start` to `end`, and returns the list's new end. */
function count(postings: Uint32Array, start: number, end: number, slot: number): number {
  const last = end > start ? (postings[end - 1] as number) : undefined;
  if (last === undefined || last >>> countBits !== slot) {
    postings[end] = (slot << countBits) | 1;
    return end + 1;
  }

  if ((last & largestCount) < largestCount) postings[end - 1] = last + 1;
  return end;
}

/**
 * The documents that have each term. New documents are scanned for it, until the scans have cost as much as filing
 * all terms would. So a process that searches once never files them, and one that goes on soon does.
 */
export class Inversion {
  /** The list of term `n` is `postings` from `starts[n]` to `starts[n + 1]`. */
  private postings = new Uint32Array();
  private starts = new Uint32Array();
  private filedSlots = 0;
  private filedTerms = 0;
  private scannedTerms = 0;

  constructor(private readonly documents: Documents) {}

  listOf(term: number): Uint32Array {
    const { sequences, ends } = this.documents;
    this.scannedTerms += sequences.length - this.filedTerms;
    if (this.scannedTerms > scansPerFiling * sequences.length) this.fileAll();

    const filed = this.postings.subarray(this.starts[term] ?? this.postings.length, this.starts[term + 1]);
    const terms = sequences.values.subarray(0, sequences.length);
    let at = terms.indexOf(term, this.filedTerms);
    if (at === -1) return filed;

    const list = new Uint32Array(filed.length + ends.length - this.filedSlots);
    list.set(filed);
    let end = filed.length;

    for (let slot = this.filedSlots; at !== -1; at = terms.indexOf(term, at + 1)) {
      while (ends.at(slot) <= at) slot++;
      end = count(list, 0, end, slot);
    }
    return list.subarray(0, end);
  }

  private fileAll(): void {
    const { sequences, ends, lengths, frequencies } = this.documents;
    const starts = new Uint32Array(frequencies.length + 1);
    for (let term = 0; term < frequencies.length; term++) {
      starts[term + 1] = (starts[term] as number) + frequencies.at(term);
    }

    const postings = new Uint32Array(starts.at(-1) ?? 0);
    const listEnds = starts.slice();
    for (let slot = 0, at = 0; slot < ends.length; at = ends.at(slot++)) {
      for (const end = lengths.at(slot) > 0 ? ends.at(slot) : at; at < end; at++) {
        const term = sequences.at(at);
        listEnds[term] = count(postings, starts[term] as number, listEnds[term] as number, slot);
      }
    }

    this.postings = postings;
    this.starts = starts;
    this.filedSlots = ends.length;
    this.filedTerms = sequences.length;
    this.scannedTerms = 0;
  }
}

import { best } from './best.ts';
import { addScores, presence, rarity } from './bm25.ts';
import { Postings } from './postings.ts';
import { weighQuery } from './query.ts';
import { rerank, rerankDepth } from './rerank.ts';
import { candidatesHolding } from './substrings.ts';

export interface Hit<Key> {
  key: Key;
  /** From 0 to 1. It depends on the query and the collection, and 1 is never reached. */
  score: number;
  /** From 0 to 1: the share of the query's terms that the document has, weighted by their rarity. */
  coverage: number;
}

export interface SearchOptions<Key> {
  limit?: number;
  accept?: (key: Key) => boolean;
}

/** Ranked search over documents that come and go: BM25, then word order and relevance feedback. */
export class SearchIndex<Key> {
  private readonly postings = new Postings<Key>();
  /** By slot. Kept between searches, because fresh memory is slow to touch. */
  private scores = new Float32Array();

  /** Adds a document that the index does not have. A word of the title counts twice. */
  add(key: Key, body: string | readonly string[], title = ''): void {
    this.postings.add(key, title, typeof body === 'string' ? [body] : body);
  }

  /** Adds or replaces a document. */
  set(key: Key, body: string | readonly string[], title = ''): void {
    this.delete(key);
    this.add(key, body, title);
  }

  delete(key: Key): void {
    this.postings.delete(key);
  }

  /** The best documents that have a term of the query, and how many have one. */
  search(text: string, { limit = 10, accept }: SearchOptions<Key> = {}): { hits: Hit<Key>[]; total: number } {
    const { postings } = this;
    const { keys } = postings;
    const query = weighQuery(postings, text);

    if (this.scores.length < keys.length) this.scores = new Float32Array(keys.length * 2);
    const scores = this.scores.subarray(0, keys.length).fill(0);
    let total = 0;
    for (const { terms, weight } of query.words) {
      for (const term of terms) total += addScores(postings, term, weight, scores);
    }

    for (let slot = 0; accept && slot < scores.length; slot++) {
      if (scores[slot] === 0 || accept(keys[slot] as Key)) continue;

      scores[slot] = 0;
      total--;
    }

    const top = best(scores, Math.max(limit, rerankDepth));
    const ranked = rerank(postings, query, top.slice(0, rerankDepth)).concat(top.slice(rerankDepth));

    const hits = ranked.slice(0, limit).map(({ slot, score }) => {
      const present = postings.sequenceOf(slot);
      let covered = 0;
      for (const { terms, weight } of query.words) {
        if (terms.some((term) => present.includes(term))) covered += weight;
      }

      return {
        key: keys[slot] as Key,
        score: 1 - Math.exp((-2.5 * score) / query.weight),
        coverage: covered / query.weight,
      };
    });
    return { hits, total };
  }

  /** Documents that may hold `text` as it is, in any letter case. None that does is left out. */
  mayHold(text: string): Key[] {
    return candidatesHolding(this.postings, text);
  }

  /** A document's terms with their BM25 weights, heaviest first, as a vector of length 1. */
  vector(key: Key): { term: string; weight: number }[] {
    const { frequencies, lengths, size, totalLength, vocabulary } = this.postings;
    const slot = this.postings.slotOf(key);
    if (slot === undefined) return [];

    const counts = new Map<number, number>();
    for (const term of this.postings.sequenceOf(slot)) {
      if (vocabulary.minor.at(term) === 0) counts.set(term, (counts.get(term) ?? 0) + 1);
    }

    const relativeLength = (lengths.at(slot) * size) / totalLength;
    const vector = [...counts].map(([term, count]) => ({
      term: vocabulary.terms.at(term),
      weight: rarity(this.postings, frequencies.at(term)) * presence(count, relativeLength),
    }));
    const norm = Math.sqrt(vector.reduce((sum, { weight }) => sum + weight ** 2, 0));
    return vector
      .map(({ term, weight }) => ({ term, weight: weight / norm }))
      .sort((a, b) => b.weight - a.weight);
  }
}

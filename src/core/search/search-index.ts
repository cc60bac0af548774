import { mostStandIns, standInFor, standInShare } from './abbreviations.ts';
import { best } from './best.ts';
import { addScores, presence, rarity } from './bm25.ts';
import { stopWords } from './english.ts';
import { Postings } from './postings.ts';
import { rerank, rerankDepth } from './rerank.ts';
import { candidatesHolding } from './substrings.ts';
import { termsOf } from './terms.ts';
import { wordsOf } from './vocabulary.ts';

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

/** The terms that a query is ranked by. */
function queryTerms(query: string): string[] {
  const terms = wordsOf(query).flatMap(termsOf);
  const telling = terms.filter((term) => !stopWords.has(term));
  return telling.length > 0 ? telling : terms;
}

/** The weight of each term to look for, and that of the whole query, whose unknown words count too. */
function weigh(
  postings: Postings<unknown>,
  terms: string[],
): { weights: Map<number, number>; queryWeight: number } {
  const { frequencies, vocabulary } = postings;
  const weights = new Map<number, number>();
  const unknown: string[] = [];
  let queryWeight = 0;

  for (const text of new Set(terms)) {
    const term = vocabulary.numberOf(text);
    const frequency = term === undefined ? 0 : frequencies.at(term);
    const weight = rarity(postings, frequency);

    queryWeight += weight;
    if (term !== undefined && frequency > 0) weights.set(term, weight);
    else unknown.push(text);
  }

  for (const text of unknown.slice(0, mostStandIns)) {
    const term = standInFor(postings, text);
    if (term === undefined || weights.has(term)) continue;
    weights.set(term, standInShare * rarity(postings, frequencies.at(term)));
  }
  return { weights, queryWeight };
}

/** Ranked search over documents that come and go: BM25, then word order and relevance feedback. */
export class SearchIndex<Key> {
  private readonly postings = new Postings<Key>();

  /** Adds or replaces a document. A word of the title counts twice. */
  set(key: Key, body: string | readonly string[], title = ''): void {
    this.postings.set(key, title, typeof body === 'string' ? [body] : body);
  }

  delete(key: Key): void {
    this.postings.delete(key);
  }

  /** The best documents that have a term of the query, and how many have one. */
  search(
    query: string,
    { limit = 10, accept }: SearchOptions<Key> = {},
  ): { hits: Hit<Key>[]; total: number } {
    const { postings } = this;
    const { keys, vocabulary } = postings;
    const terms = queryTerms(query);
    const scores = new Float32Array(keys.length);
    const { weights, queryWeight } = weigh(postings, terms);

    for (const [term, weight] of weights) addScores(postings, term, weight, scores);

    for (let slot = 0; accept && slot < scores.length; slot++) {
      if (scores[slot] !== 0 && !accept(keys[slot] as Key)) scores[slot] = 0;
    }

    const { top, total } = best(scores, Math.max(limit, rerankDepth));
    const sequence = terms.flatMap((term) => vocabulary.numberOf(term) ?? []);
    const ranked = rerank(postings, sequence, top.slice(0, rerankDepth), queryWeight).concat(
      top.slice(rerankDepth),
    );

    const hits = ranked.slice(0, limit).map(({ slot, score }) => {
      const present = postings.sequenceOf(slot);
      let covered = 0;
      for (const [term, weight] of weights) if (present.includes(term)) covered += weight;

      return {
        key: keys[slot] as Key,
        score: 1 - Math.exp((-2.5 * score) / queryWeight),
        coverage: covered / queryWeight,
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
    const { frequencies, lengths, slots, totalLength, vocabulary } = this.postings;
    const slot = slots.get(key);
    if (slot === undefined) return [];

    const counts = new Map<number, number>();
    for (const term of this.postings.sequenceOf(slot)) {
      if (vocabulary.stops.at(term) === 0) counts.set(term, (counts.get(term) ?? 0) + 1);
    }

    const relativeLength = (lengths.at(slot) * slots.size) / totalLength;
    const vector = [...counts].map(([term, count]) => ({
      term: vocabulary.terms[term] as string,
      weight: rarity(this.postings, frequencies.at(term)) * presence(count, relativeLength),
    }));
    const norm = Math.sqrt(vector.reduce((sum, { weight }) => sum + weight ** 2, 0));
    return vector
      .map(({ term, weight }) => ({ term, weight: weight / norm }))
      .sort((a, b) => b.weight - a.weight);
  }
}

import type { Scored } from './best.ts';
import { presence, rarity } from './bm25.ts';
import type { Postings } from './postings.ts';
import type { Query } from './query.ts';

/* A second look at the best documents. It only adds to their scores, so they stay ahead of the others. */

export const rerankDepth = 50;

const feedbackDocuments = 5;
const feedbackTerms = 20;
const feedbackShare = 1;
const phraseShare = 0.1;
const sieveSize = 1_024;

/** Feedback has its full share only from documents this long: a line of chat says little of its subject. */
const tellingLength = 20;

/** Terms that mark the leading documents, with weights that add up to at most 1. */
function feedback(postings: Postings<unknown>, leaders: Scored[]): Map<number, number> {
  const { frequencies, lengths, vocabulary } = postings;
  const weights = new Map<number, number>();
  const trustOf = ({ score }: Scored): number => (score / (leaders[0]?.score ?? score)) ** 3;
  let trust = 0;
  let telling = 0;

  for (const leader of leaders) {
    const length = lengths.at(leader.slot);
    const share = trustOf(leader) / length;
    trust += trustOf(leader);
    telling += trustOf(leader) * Math.min(1, length / tellingLength) ** 2;

    for (const term of postings.sequenceOf(leader.slot)) {
      if (vocabulary.minor.at(term) === 1 || frequencies.at(term) < 2) continue;
      weights.set(term, (weights.get(term) ?? 0) + share);
    }
  }

  const chosen = [...weights]
    .map(([term, weight]) => ({ term, weight: weight * rarity(postings, frequencies.at(term)) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, feedbackTerms);
  const total = chosen.reduce((sum, { weight }) => sum + weight, 0);
  return new Map(chosen.map(({ term, weight }) => [term, (weight / total) * (telling / trust)]));
}

/** From 0 to 1: how strongly a document has the terms of `expansion`. */
function likeness(
  expansion: Map<number, number>,
  sieve: Uint8Array,
  sequence: Uint32Array,
  relativeLength: number,
): number {
  const counts = new Map<number, number>();
  for (let at = 0; at < sequence.length; at++) {
    const term = sequence[at] as number;
    if (sieve[term % sieveSize] === 1) counts.set(term, (counts.get(term) ?? 0) + 1);
  }

  let sum = 0;
  for (const [term, count] of counts) sum += (expansion.get(term) ?? 0) * presence(count, relativeLength);
  return sum;
}

/** The share of the query's neighbouring terms that are neighbours in the document too. */
function phrasing(
  followers: Map<number, number>,
  sieve: Uint8Array,
  sequence: Uint32Array,
  minor: Uint32Array,
): number {
  const found = new Set<number>();
  let previous = -1;

  for (let at = 0; at < sequence.length; at++) {
    const term = sequence[at] as number;
    if (minor[term] === 1) continue;

    if (sieve[term % sieveSize] === 1 && followers.get(previous) === term) found.add(previous);
    previous = term;
  }
  return found.size / followers.size;
}

/** Rewards the query's word order, and likeness to the best documents (pseudo-relevance feedback). */
export function rerank(postings: Postings<unknown>, query: Query, top: Scored[]): Scored[] {
  const { lengths, size, totalLength, vocabulary } = postings;
  const expansion = feedback(postings, top.slice(0, feedbackDocuments));
  const followers = new Map(query.sequence.slice(1).map((term, at) => [query.sequence[at] as number, term]));

  // It rules out most of a document's terms far sooner than the maps would.
  const sieve = new Uint8Array(sieveSize);
  for (const term of [...expansion.keys(), ...query.sequence]) sieve[term % sieveSize] = 1;

  const rescored = top.map(({ slot, score }) => {
    const sequence = postings.sequenceOf(slot);
    const alike = likeness(expansion, sieve, sequence, lengths.at(slot) / (totalLength / size));
    const order = followers.size > 0 ? phrasing(followers, sieve, sequence, vocabulary.minor.values) : 0;
    return { slot, score: score + query.weight * (feedbackShare * alike + phraseShare * order) };
  });
  return rescored.sort((a, b) => b.score - a.score);
}

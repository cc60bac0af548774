import type { Scored } from './best.ts';
import { presence, rarity } from './bm25.ts';
import type { Postings } from './postings.ts';

/* A second look at the best documents. It only adds to their scores, so they stay ahead of the others. */

export const rerankDepth = 50;

const feedbackDocuments = 5;
const feedbackTerms = 20;
const feedbackShare = 1;
const phraseShare = 0.1;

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
      if (vocabulary.stops.at(term) === 1 || frequencies.at(term) < 2) continue;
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

/** The share of the query's neighbouring terms that are neighbours in the document too. */
function phrasing(followers: Map<number, number>, sequence: Uint32Array, stops: Uint32Array): number {
  const found = new Set<number>();
  let previous = -1;

  for (const term of sequence) {
    if (stops[term] === 1) continue;
    if (followers.get(previous) === term) found.add(previous);
    previous = term;
  }
  return found.size / followers.size;
}

/** Rewards the query's word order, and likeness to the best documents (pseudo-relevance feedback). */
export function rerank(
  postings: Postings<unknown>,
  query: number[],
  top: Scored[],
  queryWeight: number,
): Scored[] {
  const expansion = feedback(postings, top.slice(0, feedbackDocuments));
  const followers = new Map(query.slice(1).map((term, index) => [query[index] as number, term]));
  const averageLength = postings.totalLength / postings.slots.size;

  const rescored = top.map(({ slot, score }) => {
    const sequence = postings.sequenceOf(slot);
    const counts = new Map<number, number>();
    for (const term of sequence) if (expansion.has(term)) counts.set(term, (counts.get(term) ?? 0) + 1);

    let likeness = 0;
    for (const [term, count] of counts) {
      likeness += (expansion.get(term) ?? 0) * presence(count, postings.lengths.at(slot) / averageLength);
    }

    const order = followers.size > 0 ? phrasing(followers, sequence, postings.vocabulary.stops.values) : 0;
    return { slot, score: score + queryWeight * (feedbackShare * likeness + phraseShare * order) };
  });
  return rescored.sort((a, b) => b.score - a.score);
}

import type { Entity } from './entity.ts';
import type { EntityIndex } from './entity-index.ts';

export interface SimilarityQuery {
  query: string;
  /** How many of the best are wanted. */
  count: number;
  entityTypes?: string[];
  /** False asks for dense vectors alone. */
  hybridSearch?: boolean;
  /** The share of dense vectors in a blend. */
  semanticWeight?: number;
}

export interface SimilarityRanking {
  results: { entity: Entity; similarity: number }[];
  method: string;
  warnings: string[];
}

/** The ranking step of `semantic_search`. */
export async function rankBySimilarity(
  index: EntityIndex,
  asked: SimilarityQuery,
): Promise<SimilarityRanking> {
  const { query, count, entityTypes, hybridSearch, semanticWeight = 0 } = asked;
  const { matches } = index.rank(query, count, entityTypes);
  const wantsVectors = hybridSearch === false || semanticWeight > 0;

  return {
    results: matches.map(({ entity, score }) => ({ entity, similarity: score })),
    method: 'lexical: BM25 with relevance feedback',
    warnings: wantsVectors
      ? ['There are no dense vectors, so semanticWeight and hybridSearch had no effect.']
      : [],
  };
}

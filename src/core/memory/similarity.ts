import type { Call } from '../call.ts';
import type { Project } from '../project.ts';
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
  { project, call }: { project: Project; call: Call },
  index: EntityIndex,
  asked: SimilarityQuery,
): Promise<SimilarityRanking> {
  const { query, count, entityTypes, hybridSearch, semanticWeight = 0 } = asked;
  const { matches } = index.rank(query, count, entityTypes);
  const wantsVectors = hybridSearch === false || semanticWeight > 0;

  const lexical = {
    results: matches.map(({ entity, score }) => ({ entity, similarity: score })),
    method: 'lexical: BM25 with relevance feedback',
    warnings: wantsVectors
      ? ['There are no dense vectors, so semanticWeight and hybridSearch had no effect.']
      : [],
  };
  if (!project.settings.llm.embedding_model?.trim()) return lexical;

  // Loaded here, so that a first search without a model does not pay for the provider layer.
  const { blendWithVectors } = await import('./dense/blend.ts');
  return blendWithVectors(project, call, index, asked, lexical);
}

import { FoundryError } from '../../../platform/errors.ts';
import type { Call } from '../../call.ts';
import { embeddingProvider } from '../../llm/embeddings.ts';
import { type ApiProvider, labelOf } from '../../llm/providers.ts';
import type { Project } from '../../project.ts';
import type { Entity } from '../entity.ts';
import type { EntityIndex } from '../entity-index.ts';
import type { SimilarityQuery, SimilarityRanking } from '../similarity.ts';
import { DenseSearch, type Scored } from './dense-search.ts';

const usualWeight = 0.6;

/** The rank at which a place counts half as much as the first. */
const halfRank = 10;

/** Fixed, so that the pages of one search agree on every score. */
const lexicalDepth = 1_000;

/** Reciprocal rank fusion: cosines and BM25 scores share no scale, but ranks do. First in both is 1. */
function fuse(dense: Scored[], lexical: Entity[], weight: number): Scored[] {
  const lexicalRanks = new Map(lexical.map(({ name }, rank) => [name, rank]));
  const worth = (rank = Infinity): number => halfRank / (halfRank + rank);

  return dense
    .map(({ entity }, rank) => ({
      entity,
      similarity: weight * worth(rank) + (1 - weight) * worth(lexicalRanks.get(entity.name)),
    }))
    .sort((a, b) => b.similarity - a.similarity);
}

/** `semantic_search` with the user's embedding model. If that cannot serve, `lexical` is given, with why. */
export async function blendWithVectors(
  project: Project,
  call: Call,
  index: EntityIndex,
  asked: SimilarityQuery,
  lexical: SimilarityRanking,
): Promise<SimilarityRanking> {
  const { query, count, entityTypes = [], hybridSearch, semanticWeight = usualWeight } = asked;
  const weight = hybridSearch === false ? 1 : semanticWeight;
  const entities = index.entities();
  if (weight === 0 || query.trim() === '' || entities.length === 0) return { ...lexical, warnings: [] };

  try {
    const provider = embeddingProvider(project) as ApiProvider;
    const types = new Set(entityTypes.map((type) => type.toLowerCase()));
    const all = await project.use(DenseSearch).rank(provider, entities, query, call);
    const dense =
      types.size > 0 ? all.filter(({ entity }) => types.has(entity.entityType.toLowerCase())) : all;

    if (weight === 1) {
      const results = dense
        .slice(0, count)
        .map((each) => ({ ...each, similarity: Math.max(0, each.similarity) }));
      return { results, method: `dense: cosine of ${labelOf(provider)}`, warnings: [] };
    }

    const byWords = index.rank(query, lexicalDepth, entityTypes).matches.map(({ entity }) => entity);
    const method = `hybrid: ranks of ${labelOf(provider)} (${weight}) and BM25`;
    return { results: fuse(dense, byWords, weight).slice(0, count), method, warnings: [] };
  } catch (error) {
    call.signal.throwIfAborted();
    if (!(error instanceof FoundryError)) throw error;
    return { ...lexical, warnings: [`Fell back to lexical search. ${error.message} ${error.remediation}`] };
  }
}

import { excerptOf } from '../../core/memory/excerpt.ts';
import { share } from '../../core/memory/schemas.ts';
import { rankBySimilarity } from '../../core/memory/similarity.ts';
import { offsetOf, paginate } from '../../platform/paging.ts';
import { array, boolean, integer, number, object, optional, string, text } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentIndex } from './access.ts';
import { sampleGraph } from './sample.ts';
import { entityFields, excerptLength, pageArguments, queryArgument } from './shapes.ts';

export const semanticSearch = operation({
  name: 'semantic_search',
  description: 'Recall the entities that best answer a question, with scores.',
  effect: 'read',
  input: object({
    query: queryArgument,
    entityTypes: optional(array(text())),
    minSimilarity: share,
    hybridSearch: optional(boolean()),
    semanticWeight: share,
    ...pageArguments,
  }),
  output: object({
    results: array(object({ entity: object(entityFields), similarity: number() })),
    count: integer(),
    method: string(),
    next_cursor: optional(string()),
  }),
  given: sampleGraph,
  examples: [{ query: 'what happens when a charge fails?', entityTypes: ['component'] }],
  run: async (args, context) => {
    const { query, entityTypes, minSimilarity = 0, hybridSearch, semanticWeight, limit = 10, cursor } = args;
    // One more than the page holds tells whether there is another.
    const asked = { query, entityTypes, hybridSearch, semanticWeight, count: offsetOf(cursor) + limit + 1 };

    const { results, method, warnings } = await rankBySimilarity(context, await currentIndex(context), asked);
    for (const warning of warnings) context.warn(warning);

    const similar = results
      .map(({ entity, similarity }) => ({ entity, similarity: Number(similarity.toPrecision(3)) }))
      .filter(({ similarity }) => similarity >= minSimilarity);
    const { items, next_cursor } = paginate(similar, { cursor, limit }, ({ entity, similarity }) => ({
      entity: excerptOf(entity, query, excerptLength),
      similarity,
    }));
    return { results: items, count: items.length, method, next_cursor };
  },
});

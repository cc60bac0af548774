import type { EntityIndex } from '../../core/memory/entity-index.ts';
import { excerptOf } from '../../core/memory/excerpt.ts';
import { graphPage, type ShownEntity } from '../../core/memory/graph-page.ts';
import { integer, object } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentIndex } from './access.ts';
import { sampleGraph } from './sample.ts';
import { excerptLength, graphFields, pageArguments, queryArgument } from './shapes.ts';

function* excerpts(index: EntityIndex, query: string): Generator<ShownEntity> {
  for (const entity of index.find(query)) yield excerptOf(entity, query, excerptLength);
}

export const searchNodes = operation({
  name: 'search_nodes',
  description: 'Recall entities and their relations by words or a substring, best first.',
  effect: 'read',
  input: object({ query: queryArgument, ...pageArguments }),
  output: object({ ...graphFields, count: integer() }),
  given: sampleGraph,
  examples: [{ query: 'retry' }],
  run: async ({ query, limit, cursor }, context) => {
    const index = await currentIndex(context);
    const page = graphPage(excerpts(index, query), (names) => index.graph.relationsTouching(names), {
      limit,
      cursor,
    });
    return { ...page, count: page.entities.length };
  },
});

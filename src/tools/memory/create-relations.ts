import { addRelations } from '../../core/memory/relation-edits.ts';
import { givenRelation } from '../../core/memory/schemas.ts';
import { array, integer, object } from '../../platform/schema.ts';
import { counted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { sampleGraph, sampleKey } from './sample.ts';
import { echoed } from './shapes.ts';

export const createRelations = operation({
  name: 'create_relations',
  description: 'Link existing entities, with a type in the active voice such as depends_on.',
  effect: 'write',
  input: object({ relations: array(givenRelation) }),
  output: object({ created: integer(), relations: array(givenRelation) }),
  given: sampleGraph.slice(0, 1),
  examples: [{ relations: [{ ...sampleKey, confidence: 0.8 }] }],
  run: async ({ relations }, context) => {
    const { created, differing } = await store(context, (graph) => {
      for (const name of relations.flatMap(({ from, to }) => [from, to])) graph.require(name);
      return addRelations(graph, relations);
    });

    if (differing > 0) {
      context.warn(
        `${counted(differing, 'relation')} existed with other values, which update_relation changes.`,
      );
    }
    return { created: created.length, relations: echoed(created, context) };
  },
});

import type { RelationKey } from '../../core/memory/change.ts';
import type { Graph } from '../../core/memory/graph.ts';
import { keyOf } from '../../core/memory/relation.ts';
import { keyFields, relationFields } from '../../core/memory/schemas.ts';
import { boolean, type Infer, object } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { sampleGraph, sampleKey } from './sample.ts';
import { ageFields, ageOf } from './shapes.ts';

export const relationReply = object({ found: boolean(), ...relationFields, ...ageFields });

export function describeRelation(graph: Graph, key: RelationKey): Infer<typeof relationReply> {
  const relation = graph.relation(key);
  if (!relation) return { found: false, ...keyOf(key) };

  return { found: true, ...relation, ...ageOf(graph.relationTimeline(key)?.versions().at(-1)) };
}

export const getRelation = operation({
  name: 'get_relation',
  description: "Check one relation's strength, confidence and metadata.",
  effect: 'read',
  input: object(keyFields),
  output: relationReply,
  given: sampleGraph,
  examples: [sampleKey],
  run: async (key, context) => describeRelation(await currentGraph(context), key),
});

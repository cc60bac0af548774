import { decayed } from '../../core/memory/decay.ts';
import type { Relation } from '../../core/memory/relation.ts';
import { parseTime } from '../../core/memory/time.ts';
import { number, object, optional, string, withDefault } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { wholeGraphFields, wholeGraphPage } from './read-graph.ts';
import { sampleGraph } from './sample.ts';
import { pageArguments } from './shapes.ts';

export const getDecayedGraph = operation({
  name: 'get_decayed_graph',
  description: 'Spot stale relations: the graph with confidence faded by age.',
  effect: 'read',
  input: object({
    reference_time: optional(string()),
    decay_factor: withDefault(number('Share kept each 30 days', { minimum: 0, maximum: 1 }), 0.5),
    ...pageArguments,
  }),
  output: object(wholeGraphFields),
  given: sampleGraph,
  examples: [{}, { reference_time: '2030-01-01', decay_factor: 0.9 }],
  run: async ({ reference_time, decay_factor, limit, cursor }, context) => {
    const time = reference_time === undefined ? context.project.now() : parseTime(reference_time);
    const graph = await currentGraph(context);

    const present = (relation: Relation): Relation => decayed(graph, relation, time, decay_factor);
    return wholeGraphPage(graph, { limit, cursor }, { present });
  },
});

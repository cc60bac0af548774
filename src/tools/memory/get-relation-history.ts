import { keyFields, relationFields } from '../../core/memory/schemas.ts';
import { array, object } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { historyFields, historyPage, versionFields } from './history.ts';
import { sampleGraph, sampleKey } from './sample.ts';
import { pageArguments } from './shapes.ts';

export const getRelationHistory = operation({
  name: 'get_relation_history',
  description: 'See how a relation changed.',
  effect: 'read',
  input: object({ ...keyFields, ...pageArguments }),
  output: object({
    ...keyFields,
    history: array(object({ ...relationFields, ...versionFields })),
    ...historyFields,
  }),
  given: sampleGraph,
  examples: [sampleKey],
  run: async ({ limit, cursor, ...key }, context) => {
    const timeline = (await currentGraph(context)).relationTimeline(key);
    return { ...key, ...historyPage(timeline, { limit, cursor }, (relation) => relation) };
  },
});

import { excerptOf } from '../../core/memory/excerpt.ts';
import { array, object, string, text } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { historyFields, historyPage, versionFields } from './history.ts';
import { sampleGraph } from './sample.ts';
import { entityFields, pageArguments } from './shapes.ts';

/** A longer version shows its newest observations; get_graph_at_time pages through all of them. */
const versionLength = 30_000;

export const getEntityHistory = operation({
  name: 'get_entity_history',
  description: 'See how an entity changed, even a deleted one.',
  effect: 'read',
  input: object({ entityName: text(), ...pageArguments }),
  output: object({
    entityName: string(),
    history: array(object({ ...entityFields, ...versionFields })),
    ...historyFields,
  }),
  given: sampleGraph,
  examples: [{ entityName: 'Checkout' }],
  run: async ({ entityName, limit, cursor }, context) => {
    const timeline = (await currentGraph(context)).entityTimelines.get(entityName);
    return {
      entityName,
      ...historyPage(timeline, { limit, cursor }, (entity) => excerptOf(entity, '', versionLength)),
    };
  },
});

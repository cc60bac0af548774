import { removeObservations } from '../../core/memory/entity-edits.ts';
import { array, integer, object, string, text } from '../../platform/schema.ts';
import { counted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { sampleGraph } from './sample.ts';
import { deletionFields, echoed } from './shapes.ts';

const deletion = object({ entityName: text(), observations: array(text()) });

export const deleteObservations = operation({
  name: 'delete_observations',
  description: 'Forget facts that no longer hold, by their exact text.',
  effect: 'write',
  destructive: true,
  input: object({ deletions: array(deletion) }),
  output: object({
    ...deletionFields,
    entities: array(object({ entityName: string(), deletedCount: integer() })),
    not_found: array(deletion),
  }),
  given: sampleGraph,
  examples: [{ deletions: [{ entityName: 'Checkout', observations: ['Keeps the basket for 30 days'] }] }],
  run: async ({ deletions }, context) => {
    const wanted = deletions.map(({ entityName, observations }) => ({ name: entityName, observations }));
    const { removed, missing } = await store(context, (graph) => removeObservations(graph, wanted));

    const entities = removed.map(({ name, observations }) => ({
      entityName: name,
      deletedCount: observations.length,
    }));
    const notFound = missing.map(({ name, observations }) => ({ entityName: name, observations }));
    const deleted = entities.reduce((sum, { deletedCount }) => sum + deletedCount, 0);

    return {
      success: true,
      message: `Deleted ${counted(deleted, 'observation')}`,
      deleted,
      entities: echoed(entities, context),
      not_found: echoed(notFound, context),
    };
  },
});

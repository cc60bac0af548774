import { deleteEntities } from '../../core/memory/entity-edits.ts';
import { array, object, string, text } from '../../platform/schema.ts';
import { counted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { sampleGraph } from './sample.ts';
import { deletionFields, echoed } from './shapes.ts';

export const deleteEntitiesTool = operation({
  name: 'delete_entities',
  description: 'Forget entities and their relations. History keeps them.',
  effect: 'write',
  destructive: true,
  input: object({ entityNames: array(text()) }),
  output: object({ ...deletionFields, entityNames: array(string()), not_found: array(string()) }),
  given: sampleGraph,
  examples: [{ entityNames: ['Checkout'] }],
  run: async ({ entityNames }, context) => {
    const { deleted, missing, relationCount } = await store(context, (graph) =>
      deleteEntities(graph, entityNames),
    );

    return {
      success: true,
      message: `Deleted ${counted(deleted.length, 'entity', 'entities')} and ${counted(relationCount, 'relation')}`,
      deleted: deleted.length,
      entityNames: echoed(deleted, context),
      not_found: echoed(missing, context),
    };
  },
});

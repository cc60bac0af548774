import { deleteRelations } from '../../core/memory/relation-edits.ts';
import { keyFields } from '../../core/memory/schemas.ts';
import { array, object } from '../../platform/schema.ts';
import { counted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { sampleGraph, sampleKey } from './sample.ts';
import { deletionFields, echoed } from './shapes.ts';

export const deleteRelationsTool = operation({
  name: 'delete_relations',
  description: 'Forget relations that no longer hold.',
  effect: 'write',
  destructive: true,
  input: object({ relations: array(object(keyFields)) }),
  output: object({ ...deletionFields, not_found: array(object(keyFields)) }),
  given: sampleGraph,
  examples: [{ relations: [sampleKey] }],
  run: async ({ relations }, context) => {
    const { edits, missing } = await store(context, (graph) => deleteRelations(graph, relations));

    return {
      success: true,
      message: `Deleted ${counted(edits.length, 'relation')}`,
      deleted: edits.length,
      not_found: echoed(missing, context),
    };
  },
});

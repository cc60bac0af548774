import { Memory } from '../../core/memory/memory.ts';
import { updateRelation } from '../../core/memory/relation-edits.ts';
import { givenRelation } from '../../core/memory/schemas.ts';
import { isRecord } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { store } from './access.ts';
import { describeRelation, relationReply } from './get-relation.ts';
import { sampleGraph, sampleKey } from './sample.ts';
import { unquoted } from './spellings.ts';

export const updateRelationTool = operation({
  name: 'update_relation',
  description: 'Change or confirm a relation, which restarts its decay. Omitted fields stay.',
  effect: 'write',
  input: givenRelation,
  output: relationReply,
  adapt: ({ relation, ...rest }) => {
    const nested = unquoted(relation);
    return isRecord(nested) ? { ...nested, ...rest } : { relation, ...rest };
  },
  given: sampleGraph,
  examples: [{ ...sampleKey, confidence: 0.6, metadata: { source: 'load test' } }],
  run: async (relation, context) => {
    await store(context, (graph) => updateRelation(graph, relation));
    return describeRelation(await context.use(Memory).read(), relation);
  },
});

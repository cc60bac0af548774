import { unblock as unblockNode } from '../../../core/specs/work/blockers.ts';
import { object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const unblock = operation({
  name: 'unblock',
  description: 'Make a blocked or failed task pending again, with a fresh set of attempts.',
  effect: 'write',
  input: object({ spec_id, task_id, resolution: optional(prose), dry_run }),
  output: object({ spec_id: string(), task_id: string(), status: string() }),
  given: [...withSpec, ['task', { action: 'block', task_id: 'task-1-1', reason: 'No board.' }]],
  examples: [{ task_id: 'task-1-1', resolution: 'The board arrived.' }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { task_id, resolution } = args;
      unblockNode(draft, draft.node(task_id), resolution);
      return { task_id, status: 'pending' };
    }),
});

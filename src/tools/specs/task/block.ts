import { blockerTypes, block as blockNode } from '../../../core/specs/work/blockers.ts';
import { choice, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const block = operation({
  name: 'block',
  description: 'Mark a task or phase as held up by something outside the plan. It frees any claim.',
  effect: 'write',
  input: object({
    spec_id,
    task_id,
    reason: prose,
    blocker_type: optional(choice(blockerTypes)),
    ticket: unlisted(string()),
    dry_run,
  }),
  output: object({ spec_id: string(), task_id: string(), status: string(), blocked_at: string() }),
  given: withSpec,
  examples: [{ task_id: 'task-1-1', reason: 'The board has not arrived.', blocker_type: 'resource' }],
  run: (args, context) =>
    change(context, args, (draft) => {
      blockNode(draft, draft.node(args.task_id), args);
      return { task_id: args.task_id, status: 'blocked', blocked_at: draft.now };
    }),
});

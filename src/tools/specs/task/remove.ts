import { removeNode } from '../../../core/specs/edit/tree.ts';
import { changeGuardingChecks } from '../../../core/specs/evidence/removal.ts';
import { boolean, object, optional, string } from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { noteDryRun } from '../change.ts';
import { confirm, dry_run, lines, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const remove = operation({
  name: 'remove',
  description:
    'Remove a node and every link to it; with cascade, all beneath it too. One with checks needs a reason and confirm.',
  effect: 'write',
  destructive: true,
  input: object({
    spec_id,
    task_id,
    cascade: optional(boolean()),
    reason: optional(prose),
    confirm,
    dry_run,
  }),
  output: object({ spec_id: string(), task_id: string(), removed: lines }),
  given: withSpec,
  examples: [{ task_id: 'task-1-2' }],
  run: async (args, context) => {
    const { task_id, cascade, reason } = args;
    const result = await changeGuardingChecks(context.project, context.call, args, (draft) => ({
      spec_id: draft.id,
      task_id,
      removed: firstOf(removeNode(draft, draft.node(task_id), cascade, reason), 50),
    }));

    noteDryRun(context, args.dry_run);
    return result;
  },
});

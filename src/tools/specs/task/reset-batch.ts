import { idsOf } from '../../../core/specs/nodes.ts';
import { release, staleClaims } from '../../../core/specs/work/claims.ts';
import { isClaimed } from '../../../core/specs/work/next.ts';
import { array, integer, number, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { firstOf, listSome } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, lines, spec_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const resetBatch = operation({
  name: 'reset-batch',
  description: 'Free the named claims, or else all that are threshold_hours old (1 by default).',
  effect: 'write',
  input: object({
    spec_id,
    task_ids: optional(array(string())),
    threshold_hours: unlisted(number(undefined, { minimum: 0 })),
    dry_run,
  }),
  output: object({ spec_id: string(), reset: lines, reset_count: integer() }),
  given: [...withSpec, ['task', { action: 'start', task_id: 'task-1-1' }]],
  examples: [{}, { task_ids: ['task-1-1'] }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { task_ids = [], threshold_hours } = args;
      const named = [...new Set(task_ids)].map((id) => draft.node(id));
      const nodes = named.length > 0 ? named : staleClaims(draft, context.project.now(), threshold_hours);

      const idle = idsOf(nodes.filter((node) => !isClaimed(node)));
      if (idle.length > 0) context.warn(`Not in progress, so left alone: ${listSome(idle, 10)}.`);

      const reset = idsOf(nodes.filter(isClaimed));
      for (const id of reset) release(draft, id);
      return { reset: firstOf(reset, 100), reset_count: reset.length };
    }),
});

import { claim, requireStartable } from '../../../core/specs/work/claims.ts';
import { isClaimed } from '../../../core/specs/work/next.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { object, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, owner, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const start = operation({
  name: 'start',
  description:
    'Claim a ready task. Of several agents that try, one wins and the rest are told who has it. owner defaults to a name for this server.',
  effect: 'write',
  input: object({ spec_id, task_id, owner, note: unlisted(prose), dry_run }),
  output: object({
    spec_id: string(),
    task_id: string(),
    status: string(),
    owner: string(),
    started_at: string(),
  }),
  given: withSpec,
  examples: [{ task_id: 'task-1-1', owner: 'driver-agent' }],
  run: (args, context) => {
    const session = context.use(Session);
    const { task_id, owner = session.id, note } = args;
    session.refuseIfHalted();

    return change(context, args, (draft) => {
      const node = draft.node(task_id);
      // Agents that share a server share its name, so only a name of the caller's own can renew a claim.
      const isRenewal = isClaimed(node) && node.metadata.claimed_by === owner && owner !== session.id;
      if (!isRenewal) requireStartable(draft, node);

      claim(draft, task_id, owner, note);
      return { task_id, status: 'in_progress', owner, started_at: draft.now };
    });
  },
});

import { requireBatchStartable } from '../../../core/specs/work/batches.ts';
import { claim } from '../../../core/specs/work/claims.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { array, integer, object, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, lines, owner, spec_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const startBatch = operation({
  name: 'start-batch',
  description: 'Claim several ready tasks with independent paths: all of them, or none.',
  effect: 'write',
  input: object({
    spec_id,
    task_ids: array(string(), undefined, { minItems: 1, maxItems: 100 }),
    owner,
    dry_run,
  }),
  output: object({
    spec_id: string(),
    started: lines,
    started_count: integer(),
    started_at: string(),
    owner: string(),
  }),
  given: withSpec,
  examples: [{ task_ids: ['task-1-1', 'task-1-2'] }],
  run: (args, context) => {
    const session = context.use(Session);
    const { task_ids, owner = session.id } = args;
    const started = [...new Set(task_ids)];
    session.refuseIfHalted();

    return change(context, args, (draft) => {
      const nodes = started.map((id) => draft.node(id));
      requireBatchStartable(context.project.root, draft, nodes);

      for (const id of started) claim(draft, id, owner);
      return { started, started_count: started.length, started_at: draft.now, owner };
    });
  },
});

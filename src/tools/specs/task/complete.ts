import { noNote } from '../../../core/specs/journal.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { type Completed, completeTasks } from '../../../core/specs/work/completion.ts';
import { offer } from '../../../core/specs/work/offer.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { confirm, offerFields, progress, prose, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { renamed } from '../spellings.ts';
import { provenFields, shownProof } from './proof.ts';

export const complete = operation({
  name: 'complete',
  description:
    'Complete a ready or started task, once its checks have passed on the working tree as it is now. Missing checks are run. completion_note says what was done, and only a verify node may lack it. waive names checks to do without (recipes, or command, manual or fidelity), and needs a reason and confirm.',
  effect: 'run',
  input: object({
    spec_id,
    task_id,
    completion_note: prose,
    waive: optional(array(string())),
    reason: optional(prose),
    confirm,
  }),
  output: object({
    task_id: string(),
    status: string(),
    completed_at: string(),
    ...provenFields,
    progress,
    next_task_id: optional(string()),
    ...offerFields,
  }),
  given: withSpec,
  examples: [{ task_id: 'task-1-1', completion_note: 'toggle() flips PA5.' }],
  // Whether a note may be missing depends on the node.
  adapt: (raw) => {
    const args = renamed(raw, { note: 'completion_note', owner: null });
    return { ...args, completion_note: args.completion_note ?? '' };
  },
  run: async ({ spec_id, task_id, completion_note, waive = [], reason, confirm }, { project, call, use }) => {
    const before = use(SpecStore).open(spec_id);
    const waiver = waive.length > 0 ? { checks: waive, reason: reason ?? '' } : undefined;
    const note = completion_note || (before.node(task_id).type === 'verify' ? noNote : '');
    const completion = { task_id, note, waiver };
    const results = await completeTasks(project, call, before, [completion], { confirm });

    const result = results.get(task_id) as Completed | FoundryError;
    if (result instanceof FoundryError) throw result;

    const spec = use(SpecStore).open(before.id);
    const { ready, ...state } = offer(spec, use(Session));
    return {
      spec_id: spec.id,
      task_id,
      status: 'completed',
      completed_at: result.completed_at,
      ...shownProof(result),
      progress: spec.progress,
      next_task_id: ready[0]?.id,
      ...state,
    };
  },
});

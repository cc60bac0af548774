import type { Spec } from '../../../core/specs/spec.ts';
import { briefing } from '../../../core/specs/work/briefing.ts';
import { isClaimed } from '../../../core/specs/work/next.ts';
import { offer } from '../../../core/specs/work/offer.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { anything, boolean, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { context_used, offerFields, spec_id, task_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

/** A claim outlives the server that made it, so the owner that is in the way may be the caller's earlier self. */
function howToResume(spec: Spec): string | undefined {
  const claimed = spec.list.find(isClaimed);
  return (
    claimed &&
    `If ${claimed.id} is yours or was abandoned, prepare it by task_id and complete it; it needs no new start.`
  );
}

export const prepare = operation({
  name: 'prepare',
  description:
    "All that is needed to begin the next task, or a named one: its criteria and checks, its phase, what its dependencies concluded, its file's outline, what memory holds on it and its last failure. It claims nothing.",
  effect: 'read',
  input: object({ spec_id, task_id: optional(task_id), context_used }),
  output: object({
    found: boolean(),
    task_id: optional(string()),
    task_data: optional(anything()),
    dependencies: optional(anything()),
    context: optional(anything()),
    outline: optional(string()),
    memory: optional(anything()),
    last_failure: optional(anything()),
    auto_mode_hints: optional(anything()),
    more: optional(string()),
    next: optional(string()),
    ...offerFields,
  }),
  given: withSpec,
  examples: [{}, { task_id: 'task-1-3', context_used: 40 }],
  run: async ({ spec_id, task_id, context_used }, { project, use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    use(Session).noteContext(context_used);

    const { ready, in_the_way, ...state } = offer(spec, use(Session));
    const node = task_id ? spec.node(task_id) : ready[0];
    if (node) return { spec_id: spec.id, found: true, ...(await briefing(project, spec, node)), ...state };

    const next = use(Session).isHalted ? undefined : howToResume(spec);
    return { spec_id: spec.id, found: false, in_the_way, next, ...state };
  },
});

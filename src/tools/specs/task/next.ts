import { fitted } from '../../../core/specs/fitted.ts';
import { taskData } from '../../../core/specs/work/briefing.ts';
import { offer } from '../../../core/specs/work/offer.ts';
import { Session } from '../../../core/specs/work/session.ts';
import { anything, boolean, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { offerFields, spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

export const next = operation({
  name: 'next',
  description: "Name the first ready task in the plan's order, or say what is in the way.",
  effect: 'read',
  input: object({ spec_id }),
  output: object({
    found: boolean(),
    task_id: optional(string()),
    title: optional(string()),
    type: optional(string()),
    status: optional(string()),
    metadata: optional(anything()),
    ...offerFields,
  }),
  given: withSpec,
  examples: [{}],
  run: ({ spec_id }, { use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const { ready, ...state } = offer(spec, use(Session));
    const [node] = ready;
    if (!node) return { spec_id: spec.id, found: false, ...state };

    const { id, title, type, status } = node;
    const task = fitted({ title, type, status, metadata: taskData(node).metadata }, 1_500);
    return { spec_id: spec.id, found: true, task_id: id, ...task, ...state };
  },
});

import type { Spec } from '../../../core/specs/spec.ts';
import { type Infer, object, optional, string } from '../../../platform/schema.ts';
import { listSome } from '../../../platform/text.ts';
import type { Context } from '../../operation.ts';
import { noteDryRun } from '../change.ts';
import { keys } from '../fields.ts';
import { summaryFields, summaryOf } from '../summary.ts';

export const newSpec = object({ ...summaryFields, keys, note: optional(string()), next: optional(string()) });

/** The reply of `create` and `import`, for a caller who has not met the verify nodes that they add. */
export function announce(context: Context, spec: Spec, dryRun?: boolean): Infer<typeof newSpec> {
  const closing = spec.phases
    .flatMap(({ children }) => children.slice(-1))
    .filter((id) => spec.node(id).type === 'verify');
  const note = `Foundry added ${listSome(closing, 5)}. A verify node ends its phase by running the tests; complete it like a task.`;
  const next = `The spec is pending. To work it, call lifecycle(action="activate", spec_id="${spec.id}").`;

  noteDryRun(context, dryRun);
  return {
    ...summaryOf(spec),
    note: closing.length > 0 ? note : undefined,
    next: spec.folder === 'pending' && !dryRun ? next : undefined,
  };
}

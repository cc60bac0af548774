import { fidelityReview } from '../../../core/reviews/fidelity-review.ts';
import { scopeOf } from '../../../core/reviews/scope.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, boolean, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../../specs/fields.ts';
import { withSpec } from '../../specs/sample.ts';
import { baseArgument } from '../fields.ts';
import { panelArguments, reportFields, reportOn } from './report.ts';

export const fidelity = operation({
  name: 'fidelity',
  description:
    "Hold the git diff and the evidence against the acceptance criteria of a task, a phase, some files or the whole spec. The diff starts at the last commit before that work began, unless base is given. A pass by all of the user's providers is saved as the evidence of the fidelity verify node for that scope, whose id may be given as task_id.",
  effect: 'run',
  input: object({
    spec_id,
    task_id: optional(string()),
    phase_id: optional(string()),
    files: optional(array(string(), undefined, { maxItems: 1_000 })),
    base: baseArgument,
    incremental: optional(boolean('Skip what is unchanged')),
    ...panelArguments,
  }),
  output: object({
    ...reportFields,
    scope: optional(string()),
    base: optional(string()),
    task_count: optional(integer()),
    changed_files: optional(integer()),
    skipped_tasks: optional(integer()),
    evidence_for: optional(array(string())),
    not_evidence: optional(string()),
  }),
  given: withSpec,
  examples: [
    { task_id: 'task-1-1' },
    { phase_id: 'phase-1', base: 'HEAD', incremental: true, dry_run: true },
  ],
  run: async (args, context) => {
    const { task_id, phase_id, files, base, incremental } = args;
    const { project, use } = context;
    const spec = use(SpecStore).open(args.spec_id);

    if (task_id && phase_id && spec.phaseOf(spec.node(task_id).id) !== spec.node(phase_id)) {
      throw new FoundryError(
        'VALIDATION_ERROR',
        `${task_id} is not in ${phase_id}.`,
        'Give only one of the two.',
      );
    }

    const scope = await scopeOf(project, spec, { nodeId: task_id ?? phase_id, files, base });
    return reportOn(context, await fidelityReview(project, scope, incremental), args);
  },
});

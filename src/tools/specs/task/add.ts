import { newMetadata } from '../../../core/specs/edit/metadata.ts';
import { addNode } from '../../../core/specs/edit/tree.ts';
import { keepDefaultChecks } from '../../../core/specs/evidence/removal.ts';
import { isTaskType } from '../../../core/specs/nodes.ts';
import { object, optional, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change, warnOfUnknownRecipes } from '../change.ts';
import { dry_run, names, position, spec_id, title } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { taskFields, taskType } from '../spec/phases.ts';

export const add = operation({
  name: 'add',
  description: "Add a task to a phase, or a subtask to a task. The phase's closing verify node waits for it.",
  effect: 'write',
  input: object({
    spec_id,
    parent: string(),
    title,
    ...taskFields,
    depends_on: optional(names),
    task_type: unlisted(taskType),
    position,
    dry_run,
  }),
  output: object({ spec_id: string(), task_id: string(), parent: string(), type: string() }),
  given: withSpec,
  examples: [{ parent: 'phase-1', title: 'Debounce the button', checks: ['test'], depends_on: ['task-1-1'] }],
  run: async (args, context) => {
    const { parent, title, task_type, position, depends_on } = args;
    const { description, file_path, acceptance_criteria, checks, task_category, estimated_hours } = args;
    const named = { description, file_path, acceptance_criteria, checks, task_category, estimated_hours };
    const metadata = newMetadata(args.metadata, named);

    const { spec_id, node } = await change(context, args, (draft) => {
      const under = draft.node(parent);
      const type = task_type ?? (isTaskType(under.type) ? 'subtask' : 'task');
      const id = addNode(draft, under, { type, title, metadata, dependsOn: depends_on }, position);

      keepDefaultChecks(draft, under, context.project.settings.checks.default);
      return { node: draft.node(id) };
    });

    await warnOfUnknownRecipes(context, [node]);
    return { spec_id, task_id: node.id, parent, type: node.type };
  },
});

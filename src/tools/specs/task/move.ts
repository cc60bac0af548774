import { moveNode } from '../../../core/specs/edit/tree.ts';
import { keepDefaultChecks } from '../../../core/specs/evidence/removal.ts';
import { integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const move = operation({
  name: 'move',
  description:
    'Move a node to another parent, or to another position (from 1) under its own. It keeps its id.',
  effect: 'write',
  input: object({
    spec_id,
    task_id,
    parent: optional(string()),
    position: optional(integer('For move, from 1', { minimum: 1 })),
    dry_run,
  }),
  output: object({ spec_id: string(), task_id: string(), parent: string(), position: integer() }),
  given: withSpec,
  examples: [{ task_id: 'task-1-2', position: 1 }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { task_id, position } = args;
      const node = draft.node(task_id);
      const parent = draft.node(args.parent ?? node.parent ?? task_id);

      moveNode(draft, node, parent, position && position - 1);
      keepDefaultChecks(draft, parent, context.project.settings.checks.default);
      return { task_id, parent: parent.id, position: draft.node(parent.id).children.indexOf(task_id) + 1 };
    }),
});

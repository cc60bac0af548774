import { link, linkTypes, refuseNewCycles, unlink } from '../../../core/specs/edit/links.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { boolean, choice, object, string, withDefault } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import { type Arguments, operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';

const shared = {
  effect: 'write' as const,
  input: object({
    spec_id,
    task_id,
    target_id: string(),
    dependency_type: withDefault(
      choice(linkTypes, 'task_id blocks, is blocked_by, or softly depends on target_id'),
      'blocks',
    ),
    dry_run,
  }),
  output: object({ spec_id: string(), dependency: string(), changed: boolean() }),
  given: withSpec,
  adapt: ({ depends_on, ...raw }: Arguments): Arguments =>
    depends_on ? { target_id: plainText(depends_on), dependency_type: 'blocked_by', ...raw } : raw,
};

export const addDependency = operation({
  ...shared,
  name: 'add-dependency',
  description: 'Link two nodes. A link that would close a cycle is refused.',
  examples: [{ task_id: 'task-1-2', target_id: 'task-1-1', dependency_type: 'blocked_by' }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { task_id, target_id, dependency_type } = args;
      const changed = link(draft, draft.node(task_id).id, dependency_type, draft.node(target_id).id);

      refuseNewCycles(draft);
      return { dependency: `${task_id} ${dependency_type} ${target_id}`, changed };
    }),
});

export const removeDependency = operation({
  ...shared,
  name: 'remove-dependency',
  description: 'Remove a link between two nodes, even if its target is gone.',
  examples: [{ task_id: 'task-1-1', target_id: 'task-1-3' }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { task_id, target_id, dependency_type } = args;
      const dependency = `${task_id} ${dependency_type} ${target_id}`;
      if (unlink(draft, draft.node(task_id).id, dependency_type, target_id))
        return { dependency, changed: true };

      throw new FoundryError(
        'NOT_FOUND',
        `There is no link "${dependency}".`,
        'Check dependency_type; task info shows the links.',
      );
    }),
});

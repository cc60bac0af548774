import { type LinkType, link, linkTypes, refuseNewCycles, unlink } from '../../../core/specs/edit/links.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { array, boolean, choice, type Infer, object, optional, string } from '../../../platform/schema.ts';
import { listSome } from '../../../platform/text.ts';
import { type Arguments, operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, spec_id, task_id } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { asList } from '../spellings.ts';

const input = object({
  spec_id,
  task_id,
  depends_on: optional(array(string(), undefined, { maxItems: 100 })),
  target_id: optional(string()),
  dependency_type: optional(
    choice(linkTypes, 'task_id blocks (default), is blocked_by, or softly depends on target_id'),
  ),
  dry_run,
});

interface Request {
  type: LinkType;
  targets: string[];
  dependency: string;
}

function requestOf({ task_id, depends_on = [], target_id, dependency_type }: Infer<typeof input>): Request {
  const targets = target_id ? [target_id] : depends_on;
  const type = dependency_type ?? (target_id ? 'blocks' : 'blocked_by');
  const usage = 'Give depends_on, the ids that task_id waits for; or target_id and dependency_type.';

  if (targets.length === 0)
    throw new FoundryError('MISSING_REQUIRED', 'depends_on or target_id is required.', usage);
  if (depends_on.length > 0 && (target_id || type === 'blocks'))
    throw new FoundryError('VALIDATION_ERROR', 'depends_on cannot go with target_id or blocks.', usage);
  return { type, targets, dependency: `${task_id} ${type} ${listSome(targets, 10)}` };
}

/** In words, since a link's type is easily read the wrong way round. */
function effectOf(id: string, { type, targets }: Request, when: 'now' | 'no longer'): string {
  const others = listSome(targets, 10);
  if (type === 'depends') return `${id} ${when} softly depends on ${others}, which holds up neither.`;
  return type === 'blocks' ? `${others} ${when} waits for ${id}.` : `${id} ${when} waits for ${others}.`;
}

const shared = {
  effect: 'write' as const,
  input,
  output: object({ spec_id: string(), dependency: string(), effect: string(), changed: boolean() }),
  given: withSpec,
  adapt: ({ depends_on, dependency_type, ...rest }: Arguments): Arguments => ({
    ...rest,
    depends_on: asList(depends_on),
    dependency_type: dependency_type === 'depends_on' ? 'blocked_by' : dependency_type,
  }),
};

export const addDependency = operation({
  ...shared,
  name: 'add-dependency',
  description:
    'Make a node wait for those in depends_on, or link it to target_id. A link that would close a cycle is refused.',
  examples: [{ task_id: 'task-1-2', depends_on: ['task-1-1'] }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const request = requestOf(args);
      const { id } = draft.node(args.task_id);
      const targets = request.targets.map((target) => draft.node(target).id);
      const changed = targets.map((target) => link(draft, id, request.type, target)).includes(true);

      refuseNewCycles(draft);
      return { dependency: request.dependency, effect: effectOf(id, request, 'now'), changed };
    }),
});

export const removeDependency = operation({
  ...shared,
  name: 'remove-dependency',
  description: 'Remove a link between two nodes, even if its target is gone.',
  examples: [{ task_id: 'task-1-1', target_id: 'task-1-3' }],
  run: (args, context) =>
    change(context, args, (draft) => {
      const request = requestOf(args);
      const { id } = draft.node(args.task_id);

      for (const target of new Set(request.targets)) {
        if (unlink(draft, id, request.type, target)) continue;

        const message = `There is no link "${id} ${request.type} ${target}".`;
        throw new FoundryError('NOT_FOUND', message, 'Check dependency_type; task info shows the links.');
      }
      return { dependency: request.dependency, effect: effectOf(id, request, 'no longer'), changed: true };
    }),
});

import { doubtAbout } from '../../../core/specs/evidence/doubts.ts';
import { shortfallOf } from '../../../core/specs/evidence/tally.ts';
import { type Folder, folders } from '../../../core/specs/format.ts';
import { moveSpec, unfinished } from '../../../core/specs/lifecycle.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { boolean, choice, type Infer, object, optional, string } from '../../../platform/schema.ts';
import { counted, firstOf, listSome } from '../../../platform/text.ts';
import { type Context, operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, lines, spec_id } from '../fields.ts';
import { pendingSpec, withSpec } from '../sample.ts';

const force = optional(boolean('Although tasks are unfinished'));

const output = object({
  spec_id: string(),
  from_folder: string(),
  to_folder: string(),
  path: string(),
  unfinished: optional(lines),
  unverified: optional(lines),
  waived: optional(lines),
  removed_checks: optional(lines),
});

async function uncheckedTree({ project, use }: Context, specId?: string): Promise<string | undefined> {
  const spec = use(SpecStore).open(specId);
  const found = await doubtAbout(project, spec);
  if (!found) return undefined;

  const again = `task(action="verify", spec_id="${spec.id}", task_id="${found.id}")`;
  return `Tell the user: ${found.doubt}. ${again} runs its checks again.`;
}

async function moveTo(
  to: Folder,
  args: { spec_id?: string; dry_run?: boolean },
  context: Context,
  force?: boolean,
): Promise<Infer<typeof output>> {
  const unchecked = to === 'completed' && (await uncheckedTree(context, args.spec_id));

  return change(context, args, (draft) => {
    const from_folder = draft.folder;
    moveSpec(draft, to, force);

    const moved = { from_folder, to_folder: to, path: context.use(SpecStore).nameOf(draft) };
    if (to !== 'completed') return moved;
    if (unchecked) context.warn(unchecked);

    const { unverified, waived, removed_checks } = shortfallOf(draft);
    const open = unfinished(draft);
    if (open.length > 0)
      context.warn(`Tell the user: it was filed with ${counted(open.length, 'task')} unfinished.`);

    const unproved = waived.length + removed_checks.length;
    if (unverified.length + unproved > 0) {
      context.warn(
        `Tell the user: ${counted(unverified.length, 'task')} unverified, ${counted(unproved, 'check')} waived or removed.`,
      );
    }

    return {
      ...moved,
      unfinished: firstOf(open, 30),
      unverified: firstOf(unverified, 50),
      waived: firstOf(waived, 10),
      removed_checks: firstOf(removed_checks, 10),
    };
  });
}

/** With none pending it is undefined, which means the spec that is active already. */
function onlyPending({ use }: Context): string | undefined {
  const ids = use(SpecStore)
    .files(['pending'])
    .map(({ id }) => id);
  if (ids.length <= 1) return ids[0];

  const message = `spec_id is required, because ${ids.length} specs are pending.`;
  throw new FoundryError('MISSING_REQUIRED', message, `Pass one of ${listSome(ids, 10)}.`);
}

export const activate = operation({
  name: 'activate',
  description: 'Make a spec active. Without spec_id, the one pending spec.',
  effect: 'write',
  input: object({ spec_id, dry_run }),
  output,
  examples: [{ spec_id: pendingSpec }],
  run: ({ spec_id, dry_run }, context) =>
    moveTo('active', { spec_id: spec_id ?? onlyPending(context), dry_run }, context),
});

export const complete = operation({
  name: 'complete',
  description: 'File a finished spec as completed, and report what in it is unverified or waived.',
  effect: 'write',
  input: object({ spec_id, force, dry_run }),
  output,
  given: withSpec,
  examples: [{ force: true }],
  run: (args, context) => moveTo('completed', args, context, args.force),
});

export const archive = operation({
  name: 'archive',
  description: 'Put a spec away, finished or not.',
  effect: 'write',
  input: object({ spec_id, dry_run }),
  output,
  examples: [{ spec_id: pendingSpec }],
  run: (args, context) => moveTo('archived', args, context),
});

export const move = operation({
  name: 'move',
  description: 'Move a spec to another folder, by the same rules as the other actions.',
  effect: 'write',
  input: object({ spec_id, to_folder: choice(folders), force, dry_run }),
  output,
  given: withSpec,
  examples: [{ to_folder: 'pending' }],
  run: (args, context) => moveTo(args.to_folder, args, context, args.force),
});

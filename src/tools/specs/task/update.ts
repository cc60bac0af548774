import { callerMetadata } from '../../../core/specs/edit/metadata.ts';
import { changeGuardingChecks } from '../../../core/specs/evidence/removal.ts';
import { listOf } from '../../../core/specs/format.ts';
import { reopen } from '../../../core/specs/work/blockers.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { choice, isRecord, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { type Arguments, operation } from '../../operation.ts';
import { noteDryRun, warnOfUnknownRecipes } from '../change.ts';
import { checks, confirm, dry_run, lines, metadata, prose, spec_id, task_id, title } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { taskFields } from '../spec/phases.ts';
import { asList, renamed } from '../spellings.ts';

const metadataKeys = [
  'task_category',
  'estimated_hours',
  'actual_hours',
  'complexity',
  'status_note',
  'verification_type',
  'command',
];

/** The usual keys of `metadata` may also be given flat. */
function gatherMetadata(raw: Arguments): Arguments {
  const listed = { ...raw, acceptance_criteria: asList(raw.acceptance_criteria) };
  const args = renamed(listed, { custom_metadata: 'metadata', note: 'reason' });
  const metadata = args.metadata ?? {};
  const flat = metadataKeys.filter((key) => args[key] != null && args[key] !== '');
  if (flat.length === 0 || !isRecord(metadata)) return args;

  const rest = Object.entries(args).filter(([key]) => !flat.includes(key));
  const gathered = Object.fromEntries(flat.map((key) => [key, args[key]]));
  return { ...Object.fromEntries(rest), metadata: { ...metadata, ...gathered } };
}

export const update = operation({
  name: 'update',
  description:
    "Change a node's fields, or any key of its metadata (null removes one). status: pending reopens it. Removing a check needs a reason and confirm.",
  effect: 'write',
  destructive: true,
  input: object({
    spec_id,
    task_id,
    title: optional(title),
    status: optional(choice(['pending'])),
    description: taskFields.description,
    file_path: taskFields.file_path,
    acceptance_criteria: taskFields.acceptance_criteria,
    checks,
    metadata,
    requirement: unlisted(object({ type: string(), text: prose }, 'One to add')),
    reason: optional(prose),
    confirm,
    dry_run,
  }),
  output: object({ spec_id: string(), task_id: string(), status: string(), updated: lines }),
  given: withSpec,
  examples: [
    { task_id: 'task-1-2', checks: ['test'], metadata: { estimated_hours: 2 } },
    { task_id: 'task-1-1', checks: [], reason: 'The linter cannot read this dialect.', confirm: true },
  ],
  adapt: gatherMetadata,
  run: async (args, context) => {
    const { task_id, title, status, checks, requirement, reason } = args;
    const { description, file_path, acceptance_criteria } = args;
    const fields = callerMetadata(args.metadata, { description, file_path, acceptance_criteria, checks });
    const named = Object.entries({ title, status, requirement }).filter(([, value]) => value !== undefined);
    const updated = [...named.map(([key]) => key), ...Object.keys(fields)];
    if (updated.length === 0) {
      throw new FoundryError(
        'MISSING_REQUIRED',
        'There is nothing to update.',
        'Give title, status, checks or metadata.',
      );
    }

    const { spec_id, node } = await changeGuardingChecks(context.project, context.call, args, (draft) => {
      const before = draft.node(task_id);
      const old = listOf(before.metadata.requirements);
      const added = requirement && {
        requirements: [...old, { id: `req-${old.length + 1}`, ...requirement }],
      };

      draft.set(task_id, title ? { title } : {}, { ...fields, ...added });
      if (status) reopen(draft, before, reason);
      return { spec_id: draft.id, node: draft.node(task_id) };
    });

    noteDryRun(context, args.dry_run);
    if (fields.checks) await warnOfUnknownRecipes(context, [node]);
    return { spec_id, task_id, status: node.status, updated };
  },
});

import { testRecipeOf } from '../../../core/specs/evidence/checks.ts';
import { importSpec } from '../../../core/specs/import/import.ts';
import { boolean, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { dry_run, title } from '../fields.ts';
import { announce, newSpec } from './new-spec.ts';
import { noTestRecipe } from './phases.ts';

export const importPlan = operation({
  name: 'import',
  description:
    "Make a spec of Task Master's tasks.json (the default path) or Spec Kit's tasks.md. Each unfinished phase ends with a verify node.",
  effect: 'write',
  input: object({
    path: optional(string('Task Master tasks.json or Spec Kit tasks.md')),
    name: optional(title),
    activate: optional(boolean()),
    tag: unlisted(string("Task Master's tag; master by default")),
    dry_run,
  }),
  output: newSpec,
  examples: [{ path: 'specs/001-dimming/tasks.md' }],
  run: async ({ path, name, activate, tag, dry_run }, context) => {
    const folder = activate ? 'active' : 'pending';
    const request = { path, name, tag, folder, dryRun: dry_run } as const;
    const { spec, warnings } = await importSpec(context.project, request);

    for (const warning of warnings) context.warn(warning);
    if (!(await testRecipeOf(context.project))) context.warn(noTestRecipe);
    return announce(context, spec, dry_run);
  },
});

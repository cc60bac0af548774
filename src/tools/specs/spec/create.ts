import { refuseNewCycles } from '../../../core/specs/edit/links.ts';
import { callerMetadata } from '../../../core/specs/edit/metadata.ts';
import { type AddedPhases, addPhases, createSpec } from '../../../core/specs/edit/plans.ts';
import { testRecipeOf } from '../../../core/specs/evidence/checks.ts';
import { boolean, object, optional, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { warnOfUnknownRecipes } from '../change.ts';
import { dry_run, metadata, prose, title } from '../fields.ts';
import { samplePlan } from '../sample.ts';
import { renamed } from '../spellings.ts';
import { announce, newSpec } from './new-spec.ts';
import { noTestRecipe, phases, plannedPhase } from './phases.ts';

export const create = operation({
  name: 'create',
  description:
    "Write a whole plan in one call. Each phase ends with a verify node on the project's test recipe. Tasks are numbered task-<phase>-<n>. The spec starts as pending, unless activate is true.",
  effect: 'write',
  input: object({
    name: title,
    mission: optional(prose),
    phases: optional(phases),
    activate: optional(boolean()),
    description: unlisted(prose),
    metadata,
    dry_run,
  }),
  output: newSpec,
  examples: [{ ...samplePlan, activate: true }],
  adapt: (raw) => renamed(raw, { title: 'name' }),
  run: async ({ name, mission, phases = [], activate, description, metadata, dry_run }, context) => {
    const { project, warn } = context;
    const testRecipe = await testRecipeOf(project);
    const folder = activate ? 'active' : 'pending';
    let added: AddedPhases | undefined;

    const spec = await createSpec(
      project,
      { name, folder, metadata: callerMetadata(metadata, { mission, description }), dryRun: dry_run },
      (draft) => {
        added = addPhases(draft, phases.map(plannedPhase), testRecipe);
        refuseNewCycles(draft);
      },
    );

    if (!testRecipe) warn(noTestRecipe);
    await warnOfUnknownRecipes(context, spec.list);
    return { ...announce(context, spec, dry_run), keys: added?.keys };
  },
});

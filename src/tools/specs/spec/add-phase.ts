import { refuseNewCycles } from '../../../core/specs/edit/links.ts';
import { addPhases } from '../../../core/specs/edit/plans.ts';
import { testRecipeOf } from '../../../core/specs/evidence/checks.ts';
import { fieldsOf } from '../../../core/specs/format.ts';
import { idsOf, subtree } from '../../../core/specs/nodes.ts';
import { object, string } from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { type Arguments, operation } from '../../operation.ts';
import { change, warnOfUnknownRecipes } from '../change.ts';
import { dry_run, keys, lines, spec_id } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { noTestRecipe, phases, plannedPhase } from './phases.ts';

/** One phase may be given flat, or as `phase` beside `tasks`. */
function asList(raw: Arguments): Arguments {
  if (raw.phases) return raw;

  const { spec_id, dry_run, phase, link_previous, ...flat } = raw;
  const unlinked = link_previous === false ? { depends_on: [] } : {};
  return { spec_id, dry_run, phases: [{ ...unlinked, ...fieldsOf(phase), ...flat }] };
}

export const addPhase = operation({
  name: 'add-phase',
  description: 'Add phases at the end of a spec, each with its tasks and a closing verify node.',
  effect: 'write',
  input: object({ spec_id, phases, dry_run }),
  output: object({ spec_id: string(), phase_ids: lines, added: lines, keys }),
  given: withSpec,
  examples: [{ phases: [{ title: 'Polish', tasks: [{ title: 'Fade in', depends_on: ['task-1-1'] }] }] }],
  adapt: asList,
  run: async (args, context) => {
    const testRecipe = await testRecipeOf(context.project);

    const { nodes, ...result } = await change(context, args, (draft) => {
      const { phase_ids, keys } = addPhases(draft, args.phases.map(plannedPhase), testRecipe);
      refuseNewCycles(draft);
      return { phase_ids, keys, nodes: phase_ids.flatMap((id) => subtree(draft.nodes, draft.node(id))) };
    });

    if (!testRecipe) context.warn(noTestRecipe);
    await warnOfUnknownRecipes(context, nodes);
    return { ...result, added: firstOf(idsOf(nodes), 50) };
  },
});

import { runAllGates } from '../../core/recipes/all-gates.ts';
import { planRun } from '../../core/recipes/plan.ts';
import { gateRequest } from '../../core/recipes/quality-gates.ts';
import { Recipes } from '../../core/recipes/recipes.ts';
import { runGate } from '../../core/specs/evidence/gate-runs.ts';
import { array, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { answerFor, jobFields, throughRunRecipe } from './job-reply.ts';

export const qualityGate = operation({
  name: 'quality_gate',
  description:
    'Run one quality gate (such as lint, test or coverage), or all of them, before calling work done.',
  effect: 'run',
  input: object({ gate: optional(string()) }),
  output: object({
    ...jobFields,
    gates: optional(array(object({ gate: string(), status: string(), job_id: optional(string()) }))),
  }),
  examples: [{}, { gate: 'lint' }],
  run: async ({ gate }, { project, call, use }) => {
    if (gate === undefined || gate === 'all') return answerFor(project, runAllGates(project, call));

    const justfile = await use(Recipes).load();
    const plan = planRun(project, justfile, gateRequest(justfile, project.settings, gate));
    return answerFor(project, runGate(project, call, plan), throughRunRecipe);
  },
});

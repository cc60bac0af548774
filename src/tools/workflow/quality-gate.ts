import { runAllGates } from '../../core/recipes/all-gates.ts';
import { gateRequest } from '../../core/recipes/quality-gates.ts';
import { Recipes } from '../../core/recipes/recipes.ts';
import { runRecipe } from '../../core/recipes/run.ts';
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

    const request = gateRequest(await use(Recipes).load(), project.settings, gate);
    return answerFor(project, runRecipe(project, call, request), throughRunRecipe);
  },
});

import { Recipes } from '../../../core/recipes/recipes.ts';
import { runRecipe } from '../../../core/recipes/run.ts';
import { explainMissedTarget } from '../../../core/testing/missed-target.ts';
import { testRequest } from '../../../core/testing/presets.ts';
import { presets } from '../../../core/testing/settings.ts';
import { choice, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { answerFor, jobReply, throughRunRecipe, timeoutArgument } from '../job-reply.ts';

export const run = operation({
  name: 'run',
  description:
    "Run a preset's recipe, such as test-unit or test::unit; with no preset, the test recipe. A run of no tests does not pass.",
  effect: 'run',
  input: object({
    preset: optional(choice(presets)),
    target: optional(string('File or test name')),
    timeout: timeoutArgument,
  }),
  output: jobReply,
  examples: [{}, { preset: 'unit', target: 'tests/test_blink.c', timeout: 30 }],
  run: async ({ preset, target, timeout }, { project, call, use }) => {
    const request = testRequest(project, await use(Recipes).load(), { preset, target, timeout });
    return answerFor(project, runRecipe(project, call, request), throughRunRecipe).catch(async (error) => {
      throw target ? await explainMissedTarget(project, error, target, call.signal) : error;
    });
  },
});

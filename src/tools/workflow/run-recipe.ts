import { runRecipe } from '../../core/recipes/run.ts';
import { array, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { answerFor, confirmArgument, jobReply, timeoutArgument } from './job-reply.ts';

export const runRecipeTool = operation({
  name: 'run_recipe',
  description:
    'Run a just recipe, in place of the shell commands behind it. A gated one answers needs_confirmation; a long one answers running, with a job_id.',
  effect: 'run',
  input: object({
    recipe: string(),
    args: optional(array(string())),
    confirm: confirmArgument,
    timeout: timeoutArgument,
  }),
  output: jobReply,
  examples: [{ recipe: 'test' }, { recipe: 'flash', args: ['blinky'], confirm: true, timeout: 120 }],
  run: ({ recipe, args, confirm, timeout }, { project, call }) =>
    answerFor(project, runRecipe(project, call, { recipe, args, timeout, isAdHoc: true }, confirm)),
});

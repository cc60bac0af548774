import { runForApp } from '../../core/apps/run.ts';
import { object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { answerFor, jobReply, throughRunRecipe } from './job-reply.ts';

export const buildApp = operation({
  name: 'build_app',
  description: 'Build one app from list_apps.',
  effect: 'run',
  input: object({ app: string() }),
  output: jobReply,
  examples: [{ app: 'blinky' }],
  run: ({ app }, { project, call }) =>
    answerFor(project, runForApp(project, call, 'build', app), throughRunRecipe),
});

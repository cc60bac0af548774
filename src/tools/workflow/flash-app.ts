import { runForApp } from '../../core/apps/run.ts';
import { boolean, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { answerFor, jobReply } from './job-reply.ts';

export const flashApp = operation({
  name: 'flash_app',
  description: 'Flash an app to the board. Without confirm it only shows the command.',
  effect: 'hardware',
  input: object({ app: string(), confirm: optional(boolean()) }),
  output: jobReply,
  examples: [{ app: 'blinky' }, { app: 'blinky', confirm: true }],
  run: ({ app, confirm }, { project, call }) =>
    answerFor(project, runForApp(project, call, 'flash', app, confirm)),
});

import { runHil } from '../../core/apps/run.ts';
import { boolean, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { answerFor, jobReply } from './job-reply.ts';

export const hil = operation({
  name: 'hil',
  description: 'Run a hardware-in-the-loop action from repo_overview, such as probe or erase. Needs confirm.',
  effect: 'hardware',
  input: object({ action: string(), app: optional(string()), confirm: optional(boolean()) }),
  output: jobReply,
  examples: [{ action: 'probe', confirm: true }],
  run: ({ action, app, confirm }, { project, call }) =>
    answerFor(project, runHil(project, call, action, app, confirm)),
});

import { Jobs } from '../../../core/jobs/jobs.ts';
import { reportOf } from '../../../core/jobs/report.ts';
import { object, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { jobReply } from '../job-reply.ts';

export const cancel = operation({
  name: 'cancel',
  description: 'Stop a running job and everything that it started.',
  effect: 'run',
  input: object({ job_id: string() }),
  output: jobReply,
  given: [['run_recipe', { recipe: 'test' }]],
  examples: [{ job_id: 'job-1' }],
  run: async ({ job_id }, { project, use }) => reportOf(project, await use(Jobs).cancel(job_id), 600),
});

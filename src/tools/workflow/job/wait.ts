import { Jobs } from '../../../core/jobs/jobs.ts';
import { reportOrThrow } from '../../../core/jobs/report.ts';
import { isRecord, number, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { jobReply } from '../job-reply.ts';

export const wait = operation({
  name: 'wait',
  description: 'Wait for a job and report it as run_recipe would. It may answer running again.',
  effect: 'read',
  input: object({ job_id: string(), timeout: optional(number('Seconds', { minimum: 0 })) }),
  output: jobReply,
  given: [['run_recipe', { recipe: 'test' }]],
  examples: [{ job_id: 'job-1' }],
  run: async ({ job_id, timeout }, { project, call, use, addMeta }) => {
    const record = await use(Jobs).wait(job_id, call, timeout);
    if (isRecord(record.result?.meta)) addMeta(record.result.meta);
    return reportOrThrow(project, record);
  },
});

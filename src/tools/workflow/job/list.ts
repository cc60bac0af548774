import { durationOf } from '../../../core/jobs/report.ts';
import { JobStore, shownStatus } from '../../../core/jobs/store.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, integer, object, string } from '../../../platform/schema.ts';
import { clip } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';

export const list = operation({
  name: 'list',
  description: 'List the jobs of every server of this project, running ones first and then the newest.',
  effect: 'read',
  input: object({ cursor: cursorArgument, limit: limitArgument }),
  output: object({
    jobs: array(
      object({
        job_id: string(),
        status: string(),
        command: string(),
        started_at: string(),
        duration_ms: integer(),
      }),
    ),
    ...pageFields,
  }),
  given: [['run_recipe', { recipe: 'test' }]],
  examples: [{}],
  run: ({ cursor, limit }, { project, use }) => {
    const records = use(JobStore)
      .list()
      .sort((a, b) => Number(b.status === 'running') - Number(a.status === 'running'));

    const characters = limit ? undefined : 2_000;
    const { items, ...page } = paginate(records, { cursor, limit, characters }, (record) => ({
      job_id: record.job_id,
      status: shownStatus(record),
      command: clip(record.command, 120),
      started_at: new Date(record.started_at).toISOString(),
      duration_ms: durationOf(project, record),
    }));
    return { jobs: items, ...page };
  },
});

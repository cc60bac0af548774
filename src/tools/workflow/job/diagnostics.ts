import { Jobs } from '../../../core/jobs/jobs.ts';
import { shownStatus } from '../../../core/jobs/store.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, boolean, choice, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { testCounts } from '../job-reply.ts';

const diagnostic = object({
  file: optional(string()),
  line: optional(integer()),
  column: optional(integer()),
  severity: choice(['error', 'warning']),
  code: optional(string()),
  message: string(),
  test: optional(string()),
  detail: optional(string()),
  also_at: optional(array(integer())),
  cascade: optional(boolean()),
  is_new: optional(boolean()),
});

export const diagnostics = operation({
  name: 'diagnostics',
  description:
    "List the errors, failed tests and warnings of a job that has ended, those that its reply left out included. `dropped` counts repeats, and what was past the digest's limits.",
  effect: 'read',
  input: object({ job_id: string(), cursor: cursorArgument, limit: limitArgument }),
  output: object({
    status: string(),
    diagnostics: array(diagnostic),
    dropped: optional(object({ repeats: integer(), errors: integer(), warnings: integer() })),
    tests: optional(testCounts),
    ...pageFields,
  }),
  given: [['run_recipe', { recipe: 'test' }]],
  examples: [{ job_id: 'job-1' }],
  run: ({ job_id, cursor, limit }, { use }) => {
    const record = use(Jobs).get(job_id);
    const { diagnostics = [], dropped, tests } = record.digest ?? {};
    const { items, ...page } = paginate(diagnostics, { cursor, limit }, ({ signature, ...shown }) => shown);
    return { status: shownStatus(record), diagnostics: items, dropped, tests, ...page };
  },
});

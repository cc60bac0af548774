import { statSync } from 'node:fs';
import { Jobs } from '../../../core/jobs/jobs.ts';
import { logPage, searchLog } from '../../../core/jobs/log-reader.ts';
import { shownStatus } from '../../../core/jobs/store.ts';
import { cursorArgument, offsetOf } from '../../../platform/paging.ts';
import { array, integer, object, optional, string, text } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';

const pageLength = 8_000;

export const log = operation({
  name: 'log',
  description:
    "Read a page of a job's log, or its lines that match a pattern in any letter case. A match's `at` is a cursor for reading on from there.",
  effect: 'read',
  input: object({
    job_id: string(),
    pattern: optional(text('Regular expression', { maxLength: 1_000 })),
    cursor: cursorArgument,
  }),
  output: object({
    status: string(),
    log_bytes: integer(),
    text: optional(string()),
    matches: optional(array(object({ at: string(), text: string() }))),
    next_cursor: optional(string()),
  }),
  given: [['run_recipe', { recipe: 'test' }]],
  examples: [{ job_id: 'job-1' }, { job_id: 'job-1', pattern: 'error|warning' }],
  run: async ({ job_id, pattern, cursor }, { use, call }) => {
    const status = shownStatus(use(Jobs).get(job_id));
    const file = use(Jobs).store.path(job_id, 'log');
    const offset = offsetOf(cursor);

    const { next, ...found } = pattern
      ? await searchLog(file, pattern, offset, call.signal)
      : logPage(file, offset, pageLength);
    return { status, log_bytes: statSync(file).size, ...found, next_cursor: next?.toString() };
  },
});

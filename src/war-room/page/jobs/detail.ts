import { describeTests } from '../../../core/diagnostics/describe.ts';
import type { JobReport } from '../../../core/jobs/report.ts';
import { type Child, tag } from '../dom.ts';
import { dotted, duration } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { live } from '../parts/lists.ts';
import { actionButton, notice } from '../parts/states.ts';
import { badge } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';
import { jobLog } from './log.ts';

/** A model's job is `completed` whatever it answered, so it must not look like a pass. */
export function jobLook(status: string): string {
  return status === 'completed' ? 'answered' : status;
}

function summary(report: JobReport & { verdict?: string }): HTMLElement {
  const { job_id, duration_ms, exit_code, problem, tests, changes, cause, output, verdict } = report;
  const digest = cause ? output : changes;
  const focusable = { tabindex: 0, 'data-key': 'digest', 'aria-label': 'Digest' };
  const exit = exit_code && `exit code ${exit_code}`;

  return tag(
    'div',
    'padded stack',
    tag('p', 'muted', dotted(job_id, duration(duration_ms), exit, tests && describeTests(tests), problem)),
    verdict && notice(verdict === 'pass' ? 'good' : 'bad', `Verdict: ${verdict}`),
    digest && tag('pre', { class: `output ${cause ? 'bad' : 'good'}`, ...focusable }, digest),
  );
}

export function jobDetail(visit: Visit, id: string): Child {
  const path = pathOf('jobs', id);
  const problems = tag('div', 'place');
  const cancel = actionButton('small danger', 'Cancel job', problems, () => visit.api.post(`${path}/cancel`));
  cancel.dataset.key = 'cancel';

  const drawReport = (report: JobReport): Child =>
    card(
      tag('span', 'mono', report.command),
      summary(report),
      report.status === 'running' && !visit.project.read_only && cancel,
      badge(jobLook(report.status)),
    );
  return [problems, live(visit, path, drawReport), jobLog(visit, path)];
}

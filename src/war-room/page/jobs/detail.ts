import type { JobReport } from '../../../core/jobs/report.ts';
import { type Child, tag } from '../dom.ts';
import { duration, testTotals } from '../parts/format.ts';
import { card } from '../parts/frames.ts';
import { live } from '../parts/lists.ts';
import { actionButton } from '../parts/states.ts';
import { badge } from '../parts/status.ts';
import { pathOf, type Visit } from '../view.ts';
import { jobLog } from './log.ts';

export function jobDetail(visit: Visit, id: string): Child {
  const path = pathOf('jobs', id);
  const problems = tag('div', 'place');
  const cancel = actionButton('small danger', 'Cancel job', problems, () => visit.api.post(`${path}/cancel`));
  cancel.dataset.key = 'cancel';

  const drawReport = ({
    status,
    command,
    duration_ms,
    exit_code,
    problem,
    tests,
    changes,
    cause,
    output,
  }: JobReport): Child => {
    const facts = [
      id,
      duration(duration_ms),
      exit_code && `exit code ${exit_code}`,
      tests && testTotals(tests),
      problem,
    ];
    const digest = cause ? output : changes;

    const summary = tag(
      'div',
      'padded stack',
      tag('p', 'muted', facts.filter(Boolean).join(' · ')),
      digest &&
        tag(
          'pre',
          {
            class: `output digest ${cause ? 'bad' : 'good'}`,
            tabindex: 0,
            'data-key': 'digest',
            'aria-label': 'Digest',
          },
          digest,
        ),
    );
    return card(
      tag('span', 'mono', command),
      summary,
      status === 'running' && !visit.project.read_only && cancel,
      badge(status),
    );
  };

  return [problems, live(visit, path, drawReport), jobLog(visit, path)];
}

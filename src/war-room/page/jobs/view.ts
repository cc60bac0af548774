import { type Child, redraw, tag } from '../dom.ts';
import { duration, moment } from '../parts/format.ts';
import { card, pageHeader } from '../parts/frames.ts';
import { choosableRow, livePages, markCurrent, oneAtATime, rowText } from '../parts/lists.ts';
import { empty } from '../parts/states.ts';
import { statusIcon } from '../parts/status.ts';
import { remember, type View } from '../view.ts';
import { jobDetail, jobLook } from './detail.ts';

interface JobList {
  jobs: { job_id: string; status: string; command: string; started_at: string; duration_ms: number }[];
  next_cursor?: string;
}

export const jobsView: View = (visit, [first]) => {
  const detail = tag('div', 'stack');
  const nextVisit = oneAtATime(visit);
  let selected: string | undefined;

  const select = (id: string): void => {
    selected = id;
    remember('jobs', id);
    redraw(detail, jobDetail(nextVisit(), id));
    markCurrent(list, id);
  };

  const drawJobs = ({ jobs }: JobList): Child => {
    if (!jobs[0]) {
      return empty(
        'jobs',
        'No jobs yet',
        'Every recipe that an agent runs shows here with its live log. Try ',
        tag('code', '', 'foundry-mcp run_recipe test'),
        '.',
      );
    }
    if (!selected) select(jobs[0].job_id);

    return jobs.map(({ job_id, status, command, started_at, duration_ms }) =>
      choosableRow(
        job_id,
        selected,
        () => select(job_id),
        statusIcon(jobLook(status)),
        rowText(tag('span', 'mono', command), job_id, moment(started_at)),
        tag('small', '', duration(duration_ms)),
      ),
    );
  };

  const list = livePages(visit, 'jobs', drawJobs);
  if (first) select(first);

  return [
    pageHeader('Jobs', 'Builds, tests and gates, whichever agent or terminal started them.'),
    tag('div', 'master-detail', card('Recent', list), detail),
  ];
};

import { statSync } from 'node:fs';
import { Jobs } from '../../core/jobs/jobs.ts';
import { followLog } from '../../core/jobs/log-follower.ts';
import { reportOf } from '../../core/jobs/report.ts';
import { type Answer, type ApiRequest, calling, routesOf, type StreamEvent, streamIsOver } from '../route.ts';

const digestLength = 20_000;

async function* outputOf({ use, part, after, call }: ApiRequest): AsyncGenerator<StreamEvent[]> {
  for await (const output of followLog(use(Jobs), part('id'), after, call.signal)) {
    yield [{ id: output.offset, type: 'output', data: output }];
  }
}

function events(request: ApiRequest): Answer {
  const { use, part, after = 0 } = request;
  const hasEnded = use(Jobs).get(part('id')).status !== 'running';
  const { size } = statSync(use(Jobs).store.path(part('id'), 'log'));

  return hasEnded && after >= size ? streamIsOver : { events: outputOf(request) };
}

export const jobRoutes = routesOf('workflow', [
  {
    method: 'GET',
    path: 'jobs',
    answer: calling('job', ({ query }) => ({ ...query, action: 'list' })),
  },
  {
    method: 'GET',
    path: 'jobs/{id}',
    answer: ({ project, use, part }) => ({
      data: reportOf(project, use(Jobs).get(part('id')), digestLength),
    }),
  },
  {
    method: 'GET',
    path: 'jobs/{id}/log',
    answer: calling('job', ({ part, query }) => ({ ...query, action: 'log', job_id: part('id') })),
  },
  { method: 'GET', path: 'jobs/{id}/events', answer: events },
  {
    method: 'POST',
    path: 'jobs/{id}/cancel',
    answer: calling('job', ({ part }) => ({ action: 'cancel', job_id: part('id') })),
  },
]);

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../../../tests/outside/browser.ts';
import { WarRoom } from '../../../tests/support/war-room.ts';
import { type Figure, medians, milliseconds, type Table } from '../measure.ts';
import { type Filled, filledProject } from './project.ts';

const reads = `project missions missions/mission-2 missions/mission-2/events missions/mission-1/files
  missions/mission-1/files/workspace/justfile blueprints plugins providers specs specs/{spec}
  specs/{spec}/tasks/task-1-50 specs/{spec}/journal jobs jobs/job-2 jobs/job-2/log?pattern=error jobs/job-2/events
  memory memory?query={entity} memory/entity?name={entity} memory/neighbours?name={entity}
  memory/history?name={entity}`.split(/\s+/);

const views = ['missions', 'missions/mission-2', 'specs', 'specs/{spec}/task-1-50', 'jobs', 'memory'];
const idleMs = 2_000;

function filledIn(path: string, { spec, entity }: Filled): string {
  return path.replace('{spec}', spec).replace('{entity}', entity);
}

async function timed(room: WarRoom, method: string, path: string): Promise<number> {
  let status = 0;
  const time = await milliseconds(async () => {
    const response = await room.open(`/api/${path}`, { method });
    status = response.statusCode ?? 0;
    await response.toArray();
  });
  assert.ok(status < 300, `${method} ${path} answered ${status}`);
  return time;
}

/** For each route, its first answer and the median of those that follow. */
async function routeTimes(room: WarRoom, project: Filled): Promise<Map<string, number[]>> {
  const times = new Map<string, number[]>();

  for (const path of reads) {
    const measure = (): Promise<number> => timed(room, 'GET', filledIn(path, project));
    times.set(`GET ${path}`, [await measure(), ...(await medians(9, measure))]);
  }
  return times;
}

/** These change the project, so each is timed twice. */
async function writeTimes(room: WarRoom): Promise<Map<string, number[]>> {
  const times = new Map<string, number[]>();
  const post = async (name: string, path = name): Promise<void> => {
    times.set(`POST ${name}`, [...(times.get(`POST ${name}`) ?? []), await timed(room, 'POST', path)]);
  };

  for (let round = 0; round < 2; round++) {
    await post('missions/demo');
    const [{ mission_id }] = (await room.get('/api/missions')).missions;
    const [{ task_id }] = (await room.missionBecomes(mission_id, 'awaiting_approval')).approvals;

    await post('missions/{id}/tasks/{task}/approve', `missions/${mission_id}/tasks/${task_id}/approve`);
    await post('missions/{id}/cancel', `missions/${mission_id}/cancel`);
    await post('jobs/job-2/cancel');
  }
  return times;
}

async function busyPercent(room: WarRoom): Promise<number> {
  const before = room.usage().busyMs;
  await sleep(idleMs);
  return (100 * (room.usage().busyMs - before)) / idleMs;
}

async function* idleCosts(room: WarRoom, project: Filled): AsyncGenerator<Figure> {
  const browser = await launchBrowser();

  try {
    const page = await browser.newPage();
    await page.goto(room.link);

    for (const view of views) {
      await page.goto(`${room.origin}/#/${filledIn(view, project)}`);
      await page.locator('.row, .node').first().waitFor();
      const [foundry = 0] = await medians(3, () => busyPercent(room));
      yield { what: `An idle page on ${view}, tenfold`, unit: '% of a core', foundry, target: { atMost: 3 } };
    }
  } finally {
    await browser.close();
  }
}

/** Every route over HTTP on a usual and a tenfold project, and what an open page costs the larger one's server. */
export async function* apiCosts(): AsyncGenerator<Figure | Table> {
  const sizes: Map<string, number[]>[] = [];

  for (const factor of [1, 10]) {
    const project = await filledProject(factor);
    const room = await new WarRoom(project.repo).start();

    try {
      const times = await routeTimes(room, project);
      if (factor === 10) {
        const foundry = Math.max(...[...times.values()].map(([, again = 0]) => again));
        yield { what: 'The slowest read again, tenfold', unit: 'ms', foundry, target: { atMost: 25 } };
        yield* idleCosts(room, project);
        yield { what: "The server's peak after all that", unit: 'MB', foundry: room.usage().megabytes };
      }
      sizes.push(new Map([...times, ...(await writeTimes(room))]));
    } finally {
      await room.stop();
      await project.repo.remove();
    }
  }

  yield {
    columns: ['Route, in ms', 'First', 'Again', 'Tenfold: first', 'Again'],
    rows: [...(sizes[0]?.keys() ?? [])].map((route) => [
      `\`${route}\``,
      ...sizes.flatMap((times) => times.get(route) ?? []).map((time) => time.toFixed(1)),
    ]),
  };
}

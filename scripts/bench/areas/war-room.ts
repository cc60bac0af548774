import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser } from '../../../tests/outside/browser.ts';
import { Repository } from '../../../tests/support/repository.ts';
import { largePlan, recordedMission, thoughts, WarRoom } from '../../../tests/support/war-room.ts';
import { type Figure, median, medians, milliseconds, type Table } from '../measure.ts';
import { generatedGraph } from '../memory-inputs.ts';
import { apiCosts } from '../war-room/api.ts';

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof launchBrowser>>['newPage']>>;
type Scene = (room: WarRoom, page: Page) => AsyncGenerator<Figure>;

/** Checked in each frame, since a locator backs off for up to half a second. */
function drawn(page: Page, selector: string): Promise<unknown> {
  return page.evaluate(`new Promise(function check(done) {
    requestAnimationFrame(() => (document.querySelector(${JSON.stringify(selector)}) ? setTimeout(done) : check(done)));
  })`);
}

async function opening(room: WarRoom, page: Page, place: string, selector: string): Promise<number> {
  await page.goto(`${room.origin}/health`);

  return milliseconds(async () => {
    await page.goto(`${room.origin}/#/${place}`);
    await drawn(page, selector);
  });
}

function missionOf(size: number): Scene {
  return async function* (room, page) {
    const mission = recordedMission(room.repo);
    await mission.record(
      ...thoughts(
        size - mission.state.sequence,
        (index) => `Step ${index}: ${'reading the code. '.repeat(8)}`,
      ),
    );
    const newest = (ahead = 0): string => `.line[data-sequence="${mission.state.sequence + ahead}"]`;
    const what = `a mission of ${size.toLocaleString('en')} events`;
    const target = size === 10_000 ? { atMost: 1_000 } : undefined;

    yield {
      what: `Open ${what}, first time`,
      unit: 'ms',
      foundry: await opening(room, page, 'missions/mission-1', newest()),
      target,
    };
    const [again = 0] = await medians(3, () => opening(room, page, 'missions/mission-1', newest()));
    yield { what: `Open ${what} again`, unit: 'ms', foundry: again, target };

    const delays: number[] = [];
    for (let round = 0; round < 40; round++) {
      const shown = drawn(page, newest(1));
      await sleep(50 + round);
      delays.push(await milliseconds(() => Promise.all([shown, mission.record(...thoughts(1))])));
    }

    const quick = target && { atMost: 100 };
    yield {
      what: `An event reaches the page of ${what}`,
      unit: 'ms',
      foundry: median(delays),
      target: quick,
    };
    yield {
      what: 'The same, 95th percentile',
      unit: 'ms',
      foundry: delays.toSorted((a, b) => a - b)[37] ?? 0,
      target: quick,
    };
  };
}

const spec: Scene = async function* (room, page) {
  const { spec_id } = await (await room.repo.connect()).call('spec', largePlan(20, 100));
  const [opened = 0] = await medians(3, () => opening(room, page, `specs/${spec_id}`, '.node'));
  yield { what: 'Open a spec of 2,000 tasks', unit: 'ms', foundry: opened, target: { atMost: 1_000 } };
};

const memory: Scene = async function* (room, page) {
  room.repo.write({ 'graph.jsonl': generatedGraph(50_000).file });
  await room.repo.cli(['memory', 'import', 'graph.jsonl']);
  yield {
    what: 'Open a memory of 50,000 entities, first time',
    unit: 'ms',
    foundry: await opening(room, page, 'memory', '.node'),
  };

  const search = async (round: number): Promise<number> => {
    const ending = `-${20_000 + round * 1_111}`;
    return milliseconds(() =>
      Promise.all([
        drawn(page, `.row[data-key$="${ending}"]`),
        page.getByLabel('Search memory').fill(ending),
      ]),
    );
  };
  yield { what: 'Search it, first time', unit: 'ms', foundry: await search(-1) };
  yield {
    what: 'Search it again',
    unit: 'ms',
    foundry: (await medians(9, search))[0] ?? 0,
    target: { atMost: 200 },
  };
};

export default async function* (): AsyncGenerator<Figure | Table> {
  for (const scene of [missionOf(10_000), missionOf(100_000), spec, memory]) {
    const browser = await launchBrowser();
    const room = await new WarRoom(new Repository()).start();

    try {
      const page = await browser.newPage();
      await page.goto(room.link);
      await drawn(page, 'nav');
      yield* scene(room, page);
    } finally {
      await browser.close();
      await room.stop();
      await room.repo.remove();
    }
  }
  yield* apiCosts();
}

import { join } from 'node:path';
import { Mission } from '../../../src/core/missions/mission.ts';
import { Repository } from '../../../tests/support/repository.ts';
import { type Figure, median, milliseconds } from '../measure.ts';

const rounds = 5;
const pastMissions = 500;

export default async function* (): AsyncGenerator<Figure> {
  const repo = new Repository();

  try {
    const foundry = await repo.connect();
    const [starts, demos]: number[][] = [[], []];

    for (let round = 1; round <= rounds; round++) {
      const mission_id = `mission-${round}`;
      const settled = () => foundry.call('get_mission_status', { mission_id, wait: true });
      const start = await milliseconds(() => foundry.call('run_demo_self_healing_mission'));

      const rest = await milliseconds(async () => {
        await settled();
        await foundry.call('decide_mission_task', { mission_id, task_id: 'implement', decision: 'approve' });
        if ((await settled()).status !== 'completed') throw new Error('The demo did not complete.');
      });
      starts.push(start);
      demos.push(start + rest);
    }
    yield { what: 'start a mission', unit: 'ms', foundry: median(starts), target: { atMost: 100 } };
    yield {
      what: 'the demo, start to verified',
      unit: 'ms',
      foundry: median(demos),
      target: { atMost: 5_000 },
    };

    const folderOf = (id: string): string => join(repo.root, '.foundry/local/missions', id);
    const real = new Mission('mission-1', folderOf('mission-1'), Date.now)
      .eventsAfter(0)
      .map(({ sequence, ...event }) => event);

    /** A finished mission: the demo, with more thoughts. */
    const write = (id: string, count: number): void => {
      const thoughts = Array(count).fill(real.find(({ type }) => type === 'agent_thought'));
      new Mission(id, folderOf(id), Date.now).begin([...real.slice(0, -1), ...thoughts, ...real.slice(-1)]);
    };

    for (let number = rounds + 1; number <= pastMissions; number++) write(`mission-${number}`, 500);
    for (const [what, tool] of [
      ['list', 'get_mission_status'],
      ['overview', 'repo_overview'],
    ] as const) {
      const fresh = await repo.connect();
      const time = await milliseconds(() => fresh.call(tool));
      yield {
        what: `first ${what}, ${pastMissions} past missions`,
        unit: 'ms',
        foundry: time,
        target: { atMost: 250 },
      };
    }

    for (const count of [10_000, 100_000]) {
      const mission_id = `mission-${count}`;
      write(mission_id, count);

      const time = await milliseconds(() => foundry.call('get_mission_status', { mission_id }));
      yield {
        what: `first status of ${count} events`,
        unit: 'ms',
        foundry: time,
        target: { atMost: count / 20 },
      };
    }
  } finally {
    await repo.remove();
  }
}

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Foundry, Repository } from '../../../tests/support/repository.ts';
import { type Figure, medians, milliseconds } from '../measure.ts';
import { chainOf, startTaskMaster, tasksFile } from '../specs/task-master.ts';

const rounds = 101;

/** A pause first, so that neither server is timed while the other is still collecting its garbage. */
function rested(measure: (round: number) => Promise<number>): (round: number) => Promise<number> {
  return (round) => sleep(20).then(() => measure(round));
}

async function imported(count: number): Promise<{ repo: Repository; foundry: Foundry; other: Foundry }> {
  const repo = new Repository({ [tasksFile]: chainOf(count) });
  const [foundry, other] = [await repo.connect(), await repo.connect()];

  await foundry.call('spec', { action: 'import', activate: true });
  return { repo, foundry, other };
}

/** Each returns the time of one call, and checks its answer. `complete` moves along the chain. */
function probes(count: number, foundry: Foundry, other: Foundry) {
  let done = count / 2;

  const next = () =>
    milliseconds(async () => {
      assert.equal((await foundry.call('task', { action: 'next' })).task_id, `task-1-${done + 1}`);
    });
  const completeBy = (server: Foundry) =>
    milliseconds(() =>
      server.call('task', { action: 'complete', task_id: `task-1-${++done}`, completion_note: 'Done.' }),
    );

  return {
    next,
    complete: () => completeBy(foundry),
    nextAfterRival: () => completeBy(other).then(next),
    prepare: () => milliseconds(() => foundry.call('task', { action: 'prepare' })),
    validate: () => milliseconds(() => foundry.call('spec', { action: 'validate' })),
  };
}

async function* besidePeer(count: number): AsyncGenerator<Figure> {
  const { repo, foundry, other } = await imported(count);
  const ours = probes(count, foundry, other);
  const peer = await startTaskMaster(repo);

  const theirs = (tool: string, args = {}) =>
    milliseconds(async () => {
      const { isError, content } = await peer.callTool(tool, { projectRoot: repo.root, ...args });
      assert.ok(!isError, content[0].text);
    });

  try {
    const [complete = 0, setStatus = 0] = await medians(
      rounds,
      rested(ours.complete),
      rested((round) => theirs('set_task_status', { id: String(count / 2 + round + 1), status: 'done' })),
    );
    const inARow = (measure: () => Promise<number>) => async () => (await medians(20, measure))[0] ?? 0;
    const [next = 0, nextTask = 0] = await medians(
      7,
      inARow(ours.next),
      inARow(() => theirs('next_task')),
    );
    const [idle = 0, idleTask = 0, floor = 0] = await medians(
      rounds,
      rested(ours.next),
      rested(() => theirs('next_task')),
      rested(() => milliseconds(() => foundry.request('ping'))),
    );
    const [cold = 0] = await medians(21, ours.nextAfterRival);
    const figure = (what: string, foundry: number, value: number, times?: number): Figure => ({
      what,
      unit: 'ms',
      foundry,
      peer: { name: 'Task Master', value },
      target: times ? { times } : undefined,
    });

    yield figure('`next` on 2,000 tasks, calls in a row', next, nextTask, 20);
    yield figure('`next` after a pause', idle, idleTask, 20);
    yield { what: 'A bare `ping` after a pause', unit: 'ms', foundry: floor };
    yield figure('`next` just after another server wrote', cold, nextTask, 2);
    yield figure('Durable `complete` on 2,000 tasks', complete, setStatus, 2);
  } finally {
    await peer.close();
    await repo.remove();
  }
}

async function* growth(): AsyncGenerator<Figure> {
  const [small, large] = [await imported(2_000), await imported(20_000)];
  const [usual, tenfold] = [
    probes(2_000, small.foundry, small.other),
    probes(20_000, large.foundry, large.other),
  ];

  try {
    for (const action of ['next', 'prepare', 'complete', 'validate'] as const) {
      const [before = 0, after = 0] = await medians(11, usual[action], tenfold[action]);
      yield { what: `\`${action}\` on 20,000 tasks`, unit: 'ms', foundry: after };
      yield {
        what: `\`${action}\`, 20,000 tasks against 2,000`,
        unit: 'times',
        foundry: after / before,
        target: { atMost: 12 },
      };
    }
  } finally {
    await Promise.all([small.repo.remove(), large.repo.remove()]);
  }
}

export default async function* (): AsyncGenerator<Figure> {
  yield* besidePeer(2_000);
  yield* growth();
}

import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually.ts';
import { seeded } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';
import { completion, plainTasks, planned } from '../../support/specs.ts';

const servers = (repo, count) => Promise.all(Array.from({ length: count }, () => repo.connect()));

test('of eight servers that start a task one wins, and their completions are all kept', async (t) => {
  const { repo, stored } = await planned(t, plainTasks(40));
  const all = await servers(repo, 8);

  const starts = await Promise.all(
    all.map((server) => server.callTool('task', { action: 'start', task_id: 'task-1-1' })),
  );
  const [winner, ...others] = starts.filter(({ isError }) => !isError);
  assert.equal(others.length, 0);
  for (const { content } of starts.filter(({ isError }) => isError)) {
    assert.ok(content[0].text.includes(`claimed by ${winner.structuredContent.data.owner}`));
  }

  await Promise.all(
    Array.from({ length: 40 }, (_, index) => all[index % 8].call('task', completion(`task-1-${index + 1}`))),
  );
  assert.deepEqual([stored().hierarchy['spec-root'].completed_tasks, stored().journal.length], [40, 40]);
});

test('servers that need one check at once share a run', async (t) => {
  const { repo, runs } = await planned(t, Array(3).fill({ title: 'Checked', checks: ['test'] }));
  const all = await servers(repo, 3);

  await Promise.all(all.map((server, index) => server.call('task', completion(`task-1-${index + 1}`))));
  assert.deepEqual(runs(), ['test']);
});

test('SIGKILL at random moments loses no acknowledged write and leaves no lock', async (t) => {
  const { repo, foundry, spec_id, stored, complete } = await planned(t, plainTasks(600));
  const random = seeded(4);
  const acknowledged = [];
  let taken = 0;

  const workUntilKilled = async (server) => {
    const completeOne = async () => {
      const id = `task-1-${++taken}`;
      await server.call('task', completion(id));
      acknowledged.push(id);
    };
    await completeOne();
    void sleep(random.below(60)).then(() => server.process.kill('SIGKILL'));

    await assert.rejects(async () => {
      for (;;) await completeOne();
    }, /The server exited/);
  };

  for (let round = 0; round < 4; round++) {
    await Promise.all((await servers(repo, 3)).map(workUntilKilled));
    const { hierarchy } = stored();
    assert.deepEqual(
      acknowledged.filter((id) => hierarchy[id].status !== 'completed'),
      [],
    );
  }

  await complete('task-1-600');
  assert.equal((await foundry.call('spec', { action: 'validate' })).is_valid, true);
  assert.deepEqual(readdirSync(join(repo.root, 'specs/active')), [`${spec_id}.json`]);
  await eventually(() => readdirSync(join(repo.root, 'specs/.backups', spec_id)).length === 10);
});

test('two checkouts that share one folder of specs lose no write', async (t) => {
  const { repo, foundry, stored } = await planned(t, plainTasks(40));
  const env = { FOUNDRY_MCP_SPECS_DIR: join(repo.root, 'specs') };
  const both = [foundry, await repository(t).connect({ env })];

  await Promise.all(
    Array.from({ length: 40 }, (_, index) => both[index % 2].call('task', completion(`task-1-${index + 1}`))),
  );
  assert.equal(stored().hierarchy['spec-root'].completed_tasks, 40);
});

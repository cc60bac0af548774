import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { completion, justfile, plainTasks, planned } from '../../support/specs.ts';

const lateWork = {
  added: async ({ task }) => (await task('add', { parent: 'phase-1', title: 'Late' })).task_id,
  reopened: async ({ task }) => (await task('update', { task_id: 'task-1-1', status: 'pending' })).task_id,
  'added beneath a finished one': async ({ task }) =>
    (await task('add', { parent: 'task-1-1', title: 'Late' })).task_id,
};

for (const [name, arrange] of Object.entries(lateWork)) {
  test(`a task ${name} after its phase has passed makes the phase pass again`, async (t) => {
    const plan = await planned(t, plainTasks(1));
    await plan.complete('task-1-1');
    await plan.complete('verify-1-1');

    const id = await arrange(plan);
    plan.repo.write({ 'src/a.ts': 'bad\n' });
    const { spec_complete, next_task_id } = await plan.complete(id);

    assert.deepEqual([spec_complete, next_task_id], [false, 'verify-1-1']);
    assert.equal((await plan.foundry.fail('task', completion('verify-1-1'))).code, 'CHECK_FAILED');
  });
}

test('a verify node that was cut loose and passed early does not close the phase', async (t) => {
  const { task, complete } = await planned(t, plainTasks(1));
  await task('remove-dependency', { task_id: 'task-1-1', target_id: 'verify-1-1' });
  await complete('verify-1-1');

  assert.equal((await complete('task-1-1')).next_task_id, 'verify-1-1');
});

test('a subtask with other checks does not free its parent of the default ones', async (t) => {
  const files = { 'foundry-mcp.toml': '[checks]\ndefault = ["test"]\n', 'src/a.ts': 'bad\n' };
  const tasks = [...plainTasks(3), { title: 'Linted', checks: ['lint'] }];
  const { foundry, task, complete, stored } = await planned(t, tasks, { files });

  await task('add', { parent: 'task-1-1', title: 'Part', checks: ['lint'] });
  await task('move', { task_id: 'task-1-4', parent: 'task-1-2' });
  await task('add', { parent: 'task-1-3', title: 'Part' });
  await complete('task-1-1-1');
  await complete('task-1-4');

  for (const id of ['task-1-1', 'task-1-2']) {
    assert.equal((await foundry.fail('task', completion(id))).code, 'CHECK_FAILED');
  }
  assert.equal(stored().hierarchy['task-1-3'].metadata.checks, undefined);
});

test('completing a spec says when files have changed since its checks passed', async (t) => {
  const { repo, foundry, complete } = await planned(t, []);
  const warnings = async () =>
    (await foundry.callTool('lifecycle', { action: 'complete', dry_run: true })).structuredContent.meta
      .warnings;

  await complete('verify-1-1');
  assert.doesNotMatch((await warnings()).join(), /files have changed/);

  repo.write({ 'src/a.ts': 'bad\n' });
  assert.match((await warnings()).join(), /files have changed.*verify-1-1/);
});

for (const path of ['src/a.ts', 'inner/b.ts']) {
  test(`an edit to ${path} that is undone before the run ends voids it`, async (t) => {
    const { repo, foundry, complete, runs } = await planned(t, [{ title: 'Slow', checks: ['slow'] }]);
    repo.git('init', 'inner');
    repo.write({ [path]: 'before\n' });

    const completing = foundry.fail('task', completion('task-1-1'));
    await eventually(() => runs().length === 1);
    repo.write({ [path]: 'meanwhile\n' });
    repo.write({ [path]: 'before\n', '../go': '' });

    assert.match((await completing).text, new RegExp(`TREE_CHANGED.*${path}`));
    assert.equal((await complete('task-1-1')).verification, 'verified');
    assert.deepEqual(runs(), ['slow', 'slow']);
  });
}

test('a check that writes a file back unchanged is refused only once', async (t) => {
  const files = {
    justfile: `${justfile}\ngenerate:\n    @sleep 0.05; echo same > made.txt\n`,
    'made.txt': 'same\n',
  };
  const generated = { title: 'Generated', checks: ['generate'] };
  const { repo, foundry, complete } = await planned(t, [generated, generated], { files });

  assert.match((await foundry.fail('task', completion('task-1-1'))).text, /made.txt/);
  assert.equal((await complete('task-1-1')).verification, 'verified');

  repo.write({ 'src/a.ts': 'edited\n' });
  assert.equal((await complete('task-1-2')).verification, 'verified');
});

test('without git, a pass is not trusted after an edit that the hash cannot see', async (t) => {
  const files = { justfile: 'test:\n    @grep -q good src/build/a.c\n', 'src/build/a.c': 'good\n' };
  const { repo, foundry, task } = await planned(t, [{ title: 'Checked', checks: ['test'] }], { files });
  rmSync(join(repo.root, '.git'), { recursive: true });

  await task('verify', { task_id: 'task-1-1' });
  repo.write({ 'src/build/a.c': 'bad\n' });
  assert.equal((await foundry.fail('task', completion('task-1-1'))).code, 'CHECK_FAILED');
});

test('a task that becomes another during its checks is not completed', async (t) => {
  const { repo, foundry, edit, runs, stored } = await planned(t, [{ title: 'Slow', checks: ['slow'] }]);
  const completing = foundry.fail('task', completion('task-1-1'));
  await eventually(() => runs().length === 1);

  edit((nodes) => Object.assign(nodes['task-1-1'], { title: 'Other work' }));
  repo.write({ '../go': '' });

  assert.match((await completing).text, /became "Other work"/);
  assert.equal(stored().hierarchy['task-1-1'].status, 'pending');
});

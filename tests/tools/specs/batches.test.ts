import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planned } from '../../support/specs.ts';

const at = (...paths) => paths.map((file_path) => ({ title: `Edit ${file_path}`, file_path }));
const idsOf = ({ tasks }) => tasks.map(({ task_id }) => task_id);
const attempt = (task_id, success) => ({ task_id, success, completion_note: 'As it went.' });

test('a batch has independent paths, clear of claims; a task with no path goes alone', async (t) => {
  const { task } = await planned(t, at('src', './src/a.ts', '../out.ts', 'srcs/b.ts', undefined, 'c.ts'));
  assert.deepEqual(idsOf(await task('prepare-batch')), ['task-1-1', 'task-1-4']);
  assert.deepEqual(idsOf(await task('prepare-batch', { token_budget: 1 })), ['task-1-1']);

  await task('start-batch', { task_ids: ['task-1-1', 'task-1-4'] });
  assert.deepEqual(idsOf(await task('prepare-batch')), ['task-1-5']);
});

test('a batch starts whole or not at all', async (t) => {
  const { task, refused } = await planned(t, at('a.ts', 'b.ts', 'a.ts'));
  await task('start', { task_id: 'task-1-2', owner: 'rival' });

  assert.match((await refused('start-batch', { task_ids: ['task-1-1', 'task-1-2'] })).text, /rival/);
  assert.match((await refused('start-batch', { task_ids: ['task-1-1', 'task-1-3'] })).text, /same path/);
  assert.deepEqual(idsOf(await task('list', { status: 'in_progress' })), ['task-1-2']);
});

test('a refused task fails the call, the rest are saved, and a repeat counts nothing twice', async (t) => {
  const checked = { title: 'Checked', checks: ['test'] };
  const { repo, task, refused, runs, stored } = await planned(t, [...at('a.ts', 'b.ts'), checked, checked]);
  const completions = [
    attempt('task-1-1', true),
    attempt('task-1-2', false),
    attempt('task-1-3', true),
    attempt('task-1-4', true),
  ];
  repo.write({ 'src/a.ts': 'bad\n' });

  const { code, text, details } = await refused('complete-batch', { completions });
  assert.deepEqual([code, details.completed_count, details.failed_count], ['CHECK_FAILED', 1, 1]);
  assert.match(text, /task-1-3 NOT completed.*it is not good/s);

  repo.write({ 'src/a.ts': 'good\n' });
  const { results } = await task('complete-batch', { completions });
  assert.deepEqual(
    completions.map(({ task_id }) => results[task_id].status),
    ['skipped', 'skipped', 'completed', 'completed'],
  );
  assert.equal(stored().hierarchy['task-1-2'].metadata.retry_count, 1);
  assert.deepEqual(runs(), ['test', 'test']);
});

test('a task is offered three times, and again once it is unblocked', async (t) => {
  const { task } = await planned(t, at('a.ts'));

  for (let round = 0; round < 3; round++) {
    await task('start-batch', { task_ids: idsOf(await task('prepare-batch')) });
    await task('complete-batch', { completions: [attempt('task-1-1', false)] });
  }
  const { all_blocked, in_the_way } = await task('prepare-batch');
  assert.equal(all_blocked, true);
  assert.match(in_the_way[0], /failed 3 times/);

  await task('unblock', { task_id: 'task-1-1' });
  assert.equal((await task('next')).task_id, 'task-1-1');
});

test('reset frees stale claims and named ones', async (t) => {
  const { task, edit } = await planned(t, at('a.ts', 'b.ts', 'c.ts'));
  await task('start-batch', { task_ids: ['task-1-1', 'task-1-2', 'task-1-3'] });
  edit((nodes) => {
    nodes['task-1-1'].metadata.started_at = new Date(Date.now() - 3_700_000).toISOString();
    nodes['task-1-2'].metadata.started_at = 'soon';
  });

  assert.deepEqual((await task('prepare-batch')).stale_tasks, ['task-1-1', 'task-1-2']);
  assert.deepEqual((await task('reset-batch')).reset, ['task-1-1', 'task-1-2']);
  assert.deepEqual((await task('reset-batch', { task_ids: ['task-1-3'] })).reset, ['task-1-3']);
});

test('paths are told apart however a list of them is typed', async (t) => {
  const lists = ['src/a.c,src/b.c', 'src/a.c; src/b.c', 'src/*.c'].map((file_path) => ({
    title: 'List',
    file_path,
  }));
  const { refused } = await planned(t, [{ title: 'One', file_path: 'src/b.c' }, ...lists]);

  for (const other of ['task-1-2', 'task-1-3', 'task-1-4']) {
    assert.match((await refused('start-batch', { task_ids: ['task-1-1', other] })).text, /same path/);
  }

  const completions = [{ task_id: 'task-1-1', success: true, completion_note: ' ' }];
  assert.equal((await refused('complete-batch', { completions })).code, 'MISSING_REQUIRED');
});

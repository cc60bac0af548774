import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { completion, plainTasks, planned } from '../../support/specs.ts';

test('a spec that starts as pending says how to begin it', async (t) => {
  const { foundry } = await scenario(t);

  const { spec_id, next } = await foundry.call('spec', { action: 'create', name: 'Later' });
  const active = await foundry.call('spec', { action: 'create', name: 'Now', activate: true });

  assert.ok(next.includes(`lifecycle(action="activate", spec_id="${spec_id}")`), next);
  assert.equal(active.next, undefined);
});

test('a new server is told which task was left in progress, and how to finish it', async (t) => {
  const { repo, foundry, task } = await planned(t, plainTasks(1));
  await task('start', { task_id: 'task-1-1' });
  await foundry.close();

  const later = await repo.connect();

  assert.match((await later.call('repo_overview')).state.specs, /task-1-1 in progress/);
  assert.match((await later.call('task', { action: 'prepare' })).next, /task-1-1.*prepare it by task_id/);
  assert.equal((await later.call('task', { action: 'prepare', task_id: 'task-1-1' })).found, true);
  assert.equal((await later.call('task', completion('task-1-1'))).status, 'completed');
});

test("prepare names the spec's decisions, whatever their words", async (t) => {
  const { foundry, task } = await planned(t, plainTasks(1));
  await foundry.call('journal', {
    action: 'add',
    entry_type: 'decision',
    title: 'Keep the signature',
    content: 'It is public.',
  });

  assert.deepEqual((await task('prepare')).context.decisions, ['Keep the signature']);
});

test("a long file's outline begins with the function that the task names", async (t) => {
  const source = Array.from({ length: 60 }, (_, index) => `int step_${index}(int size) { return 0; }\n`).join(
    '',
  );
  const { task } = await planned(t, [{ title: 'Check the size in step_50', file_path: 'steps.c' }], {
    files: { 'steps.c': source },
  });

  assert.match((await task('prepare')).outline, /^51: int step_50\(int size\)\n1: int step_0/);
});

test('a check that names no recipe is refused with the way to correct it', async (t) => {
  const { refused } = await planned(t, [{ title: 'Add', checks: ['tests'] }]);

  const { text } = await refused('complete', completion('task-1-1'));

  assert.match(text, /^NOT_FOUND: The check "tests" cannot run.*Did you mean test\?.*task update/s);
});

test('a shell command that was given for a recipe is replaced freely, but not dropped', async (t) => {
  const tasks = [['npm test'], ['make check'], ['tests']].map((checks) => ({ title: checks[0], checks }));
  const { task, refused, stored } = await planned(t, tasks, { files: { justfile: 'test:\nmake goal:\n' } });
  const refusal = async (task_id, checks) => (await refused('update', { task_id, checks })).code;

  assert.equal(await refusal('task-1-1', []), 'MISSING_REQUIRED');
  assert.equal(await refusal('task-1-2', ['test']), 'MISSING_REQUIRED');
  assert.equal(await refusal('task-1-3', ['test']), 'MISSING_REQUIRED');

  await task('update', { task_id: 'task-1-1', checks: ['test'] });
  assert.deepEqual(stored().hierarchy['task-1-1'].metadata.checks, ['test']);
  assert.doesNotMatch(JSON.stringify(stored().journal), /Checks removed/);
});

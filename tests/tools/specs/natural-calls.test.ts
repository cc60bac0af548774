import assert from 'node:assert/strict';
import { test } from 'node:test';
import { plainTasks, planned } from '../../support/specs.ts';

const done = (task_id) => ({ task_id, success: true, completion_note: 'Done.' });

test('a check may be written as its command, and respelling it removes nothing', async (t) => {
  const { task, complete, runs } = await planned(t, [{ title: 'Work', checks: ['just lint', 'just test'] }]);
  await task('update', { task_id: 'task-1-1', checks: ['lint', 'just test'] });

  assert.equal((await complete('task-1-1')).verification, 'verified');
  await task('complete', { task_id: 'verify-1-1' });
  assert.deepEqual(runs(), ['lint', 'test']);
});

test('replacing a check takes one refusal, and the record names what took its place', async (t) => {
  const { foundry, task, refused } = await planned(t, [{ title: 'Work', checks: ['lint'] }]);
  const update = { task_id: 'task-1-1', checks: ['test'] };
  assert.match((await refused('update', update)).text, /reason and confirm: true/);
  await task('update', { ...update, reason: 'Misnamed.', confirm: true });

  assert.match((await foundry.call('review', { action: 'pr' })).body, /lint \(replaced by test\): Misnamed/);
});

test('a long failure keeps its end for the next prepare', async (t) => {
  const justfile = `test:\n  @for n in $(seq 40); do echo "ok $n: a test that passed, with a long name"; done\n  @echo Too large by 6 B; exit 1\n`;
  const { task, refused } = await planned(t, [{ title: 'Work', checks: ['test'] }], { files: { justfile } });
  await refused('complete', { task_id: 'task-1-1', completion_note: 'Done.' });

  assert.match((await task('prepare')).last_failure.digest, /Too large by 6 B/);
});

test('links take depends_on, and say in words who waits', async (t) => {
  const { task, refused } = await planned(t, plainTasks(3));
  const link = { task_id: 'task-1-1', depends_on: ['task-1-2', 'task-1-3'] };

  assert.equal((await task('add-dependency', link)).effect, 'task-1-1 now waits for task-1-2, task-1-3.');
  assert.equal((await task('info', { task_id: 'task-1-1' })).blocked_by.length, 2);
  const removed = await task('remove-dependency', { ...link, depends_on: 'task-1-2' });
  assert.equal(removed.effect, 'task-1-1 no longer waits for task-1-2.');

  const old = await task('add-dependency', { task_id: 'task-1-2', target_id: 'task-1-3' });
  assert.equal(old.effect, 'task-1-3 now waits for task-1-2.');
  assert.equal((await refused('add-dependency', { task_id: 'task-1-2' })).code, 'MISSING_REQUIRED');
});

test('a batch completes tasks that wait for each other, in any order', async (t) => {
  const { task, runs } = await planned(t, [
    { title: 'A', checks: ['test'] },
    { title: 'B', depends_on: ['A'] },
  ]);
  const completions = ['verify-1-1', 'task-1-2', 'task-1-1'].map(done);

  assert.equal((await task('complete-batch', { completions })).completed_count, 3);
  assert.deepEqual(runs(), ['test']);
});

test("a batch's confirm does not reach a check that could not be shown yet", async (t) => {
  const { task, refused, runs } = await planned(t, [
    { title: 'A' },
    { title: 'B', depends_on: ['A'], checks: ['deploy'] },
  ]);
  const batch = { completions: ['task-1-1', 'task-1-2'].map(done), confirm: true };

  assert.match((await refused('complete-batch', batch)).text, /^NEEDS_CONFIRMATION.*task-1-1 completed/);
  assert.deepEqual(runs(), []);
  assert.equal((await task('complete-batch', batch)).completed_count, 1);
});

test('keys are answered with their ids, and other usual names are taken', async (t) => {
  const { repo, foundry, task, stored } = await planned(t, plainTasks(1));
  const phases = [{ title: 'More', tasks: [{ title: 'Write', key: 'impl' }] }];
  assert.deepEqual((await foundry.call('spec', { action: 'add-phase', phases })).keys, { impl: 'task-2-1' });
  assert.deepEqual((await foundry.call('spec', { action: 'create', name: 'B', phases })).keys, {
    impl: 'task-1-1',
  });
  assert.equal((await foundry.call('spec', { action: 'list', folder: 'pending' })).count, 1);

  await task('add', { parent: 'phase-1', name: 'Named', path: 'src/b.ts' });
  await task('update', {
    task_id: 'task-1-2',
    path: repo.root,
    description: 'Said.',
    acceptance_criteria: 'Works',
  });
  const { title, metadata } = stored().hierarchy['task-1-2'];
  assert.deepEqual(
    [title, metadata.file_path, metadata.description, metadata.acceptance_criteria],
    ['Named', 'src/b.ts', 'Said.', ['Works']],
  );
});

test('a task needs a note, and a spec that cannot be filed says only why', async (t) => {
  const { repo, foundry, refused, complete } = await planned(t, [{ title: 'Work', checks: ['lint'] }]);
  assert.match((await refused('complete', { task_id: 'task-1-1' })).text, /completion_note is required/);
  await complete('task-1-1');
  repo.write({ 'later.txt': 'later' });

  assert.doesNotMatch((await foundry.fail('lifecycle', { action: 'complete' })).text, /Tell the user/);
});

test('Markdown keeps names, code spans and lists, and nothing else that it would read', async (t) => {
  const tasks = [{ title: 'Add array_swap', file_path: 'pkg/__init__.py' }, { title: 'Document it' }];
  const { foundry, task, complete } = await planned(t, tasks);
  await complete('task-1-1', {
    completion_note: 'Raised.\n- see `a_<b>`\n- not _this_, <b> or http://x`<b>`',
  });
  await task('update', { task_id: 'task-1-2', status: 'completed' });

  const { body } = await foundry.call('review', { action: 'pr' });
  const changes = [
    '- Add array_swap (task-1-1): Raised.',
    '  - see `a_<b>`',
    '  - not \\_this\\_, \\<b\\> or http://x\\`\\<b\\>\\`',
    '- Document it (task-1-2)\n',
  ];
  assert.ok(body.includes(changes.join('\n')), body);

  const { markdown } = await foundry.call('spec', { action: 'render' });
  assert.match(markdown, /`pkg\/__init__\.py`/);
  for (const text of [body, markdown])
    assert.match(text, /2 of 3 steps completed \(2 of 2 tasks, 0 of 1 verify node\)/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { plainTasks, planned } from '../../support/specs.ts';

test("order is the plan's, not that of the ids as text", async (t) => {
  const { task, complete } = await planned(t, plainTasks(11));

  await complete('task-1-1');
  assert.equal((await task('next')).task_id, 'task-1-2');
  await task('move', { task_id: 'task-1-9', position: 1 });
  assert.equal((await task('next')).task_id, 'task-1-9');
});

test("a subtask waits for its ancestors' dependencies, and a blocked spec is not complete", async (t) => {
  const later = { title: 'Later', depends_on: ['first'], subtasks: [{ title: 'Part' }] };
  const { task, refused } = await planned(t, [later, { title: 'First', key: 'first' }]);

  assert.match((await refused('start', { task_id: 'task-1-1-1' })).text, /task-1-1 waits for task-1-2/);
  await task('block', { task_id: 'task-1-2', reason: 'No board.' });

  const { found, spec_complete, in_the_way } = await task('next');
  assert.deepEqual([found, spec_complete, in_the_way], [false, false, ['task-1-2 is blocked: No board.']]);

  await task('unblock', { task_id: 'task-1-2', resolution: 'It came.' });
  assert.equal((await task('next')).task_id, 'task-1-2');
});

test('prepare gives what is needed to begin', async (t) => {
  const second = { title: 'Use it', depends_on: ['Choose'], file_path: 'src/a.ts', checks: ['test'] };
  const { task, complete } = await planned(t, [
    { title: 'Choose' },
    { ...second, acceptance_criteria: ['It works'] },
  ]);
  await complete('task-1-1', { completion_note: 'Use timer 2.' });

  const { task_data, context, dependencies, outline, auto_mode_hints } = await task('prepare');
  assert.deepEqual([task_data.checks, task_data.metadata.acceptance_criteria], [['test'], ['It works']]);
  assert.equal(context.phase.title, 'Build');
  assert.equal(dependencies.completed[0].concluded, 'Use timer 2.');
  assert.match(outline, /function good/);
  assert.equal(auto_mode_hints.has_sibling_verify, true);
});

test('replies stay small however large the plan and its texts', async (t) => {
  const wordy = {
    title: 'Wordy',
    description: 'word '.repeat(3_000),
    acceptance_criteria: Array(200).fill('It works'),
  };
  const { foundry, task } = await planned(t, [wordy, ...plainTasks(1_000)]);

  for (const [tool, action] of [
    ['task', 'prepare'],
    ['task', 'next'],
    ['task', 'list'],
    ['spec', 'get'],
  ]) {
    const { content, isError } = await foundry.callTool(tool, { action });
    assert.ok(!isError && content[0].text.length < 4_000, `${action}: ${content[0].text.length}`);
  }
  assert.equal((await task('info', { task_id: 'task-1-1' })).task.metadata.description, wordy.description);
});

test('edits keep the spec valid, and the closing verify node waits for its tasks', async (t) => {
  const phases = [
    { title: 'One', tasks: plainTasks(2) },
    { title: 'Two', tasks: plainTasks(1) },
  ];
  const { foundry, task, stored } = await planned(t, [], { phases });

  assert.equal((await task('add', { parent: 'phase-1', title: 'Third' })).task_id, 'task-1-3');
  assert.equal((await task('add', { parent: 'task-1-3', title: 'Part' })).task_id, 'task-1-3-1');
  await task('move', { task_id: 'task-1-1', parent: 'phase-2' });
  await task('remove', { task_id: 'task-1-3', cascade: true });
  assert.equal((await task('add', { parent: 'phase-1', title: 'Fourth' })).task_id, 'task-1-4');
  await foundry.call('spec', { action: 'add-phase', title: 'Three', tasks: plainTasks(1) });

  const { hierarchy } = stored();
  assert.deepEqual(hierarchy['phase-1'].children, ['task-1-2', 'task-1-4', 'verify-1-1']);
  assert.deepEqual(hierarchy['verify-1-1'].dependencies.blocked_by, ['task-1-2', 'task-1-4']);
  assert.deepEqual(hierarchy['verify-2-1'].dependencies.blocked_by, ['task-2-1', 'task-1-1']);
  assert.deepEqual(hierarchy['phase-3'].dependencies.blocked_by, ['phase-2']);
  assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);
});

test('a cycle is refused, also one through the tree, and nothing is written', async (t) => {
  const { repo, path, task, refused } = await planned(t, plainTasks(2));
  await task('add-dependency', { task_id: 'task-1-1', target_id: 'task-1-2' });
  const before = repo.read(path);

  for (const [task_id, target_id] of [
    ['task-1-2', 'task-1-1'],
    ['phase-1', 'task-1-1'],
    ['task-1-1', 'task-1-1'],
  ]) {
    assert.equal((await refused('add-dependency', { task_id, target_id })).code, 'CIRCULAR_DEPENDENCY');
  }
  assert.equal(
    (await refused('move', { task_id: 'phase-1', parent: 'task-1-1' })).code,
    'CIRCULAR_DEPENDENCY',
  );
  assert.equal(repo.read(path), before);

  await task('remove-dependency', { task_id: 'task-1-1', target_id: 'task-1-2' });
  assert.equal((await task('list', { status: 'ready' })).count, 2);
});

test('a task can be reopened, and its phase opens with it', async (t) => {
  const { task, complete, stored } = await planned(t, plainTasks(1));
  await complete('task-1-1');
  await complete('verify-1-1');
  assert.equal(stored().hierarchy['phase-1'].metadata.needs_journaling, true);

  await task('update', { task_id: 'task-1-1', status: 'pending' });
  assert.deepEqual([stored().hierarchy['phase-1'].status, stored().progress_percentage], ['in_progress', 50]);
});

test('calls written for the Python server work', async (t) => {
  const { repo, path, spec_id, task, refused, stored } = await planned(t, plainTasks(2));
  const common = { spec_id, workspace: repo.root, task_id: 'task-1-1' };
  const before = repo.read(path);

  await task('block', { ...common, reason: 'Trial.', dry_run: true });
  assert.equal(repo.read(path), before);

  await task('update-status', { ...common, status: 'in_progress', note: 'Begun.' });
  await task('update-estimate', { ...common, estimated_hours: 3 });
  await task('update-metadata', { ...common, file_path: 'b.ts', custom_metadata: { team: 'io' } });
  await task('add-requirement', { ...common, requirement_type: 'technical', text: 'No heap.' });
  const { status_note, estimated_hours, file_path, team, requirements } =
    stored().hierarchy['task-1-1'].metadata;
  assert.deepEqual([status_note, estimated_hours, file_path, team], ['Begun.', 3, 'b.ts', 'io']);
  assert.equal(requirements[0].text, 'No heap.');

  assert.equal((await task('check-deps', { task_id: 'verify-1-1' })).can_start, false);
  assert.equal((await task('progress', { node_id: 'phase-1' })).total_tasks, 3);
  assert.equal((await task('list', { status_filter: 'in_progress' })).count, 1);
  assert.equal((await task('hierarchy', { max_depth: 1 })).count, 2);
  assert.equal((await task('list-blocked')).count, 0);

  repo.git('worktree', 'add', 'inner');
  for (const workspace of [repo.home, 'inner']) {
    assert.equal((await refused('next', { workspace })).code, 'OUTSIDE_PROJECT');
  }
});

test('moving subtasks about neither completes nor claims their parents', async (t) => {
  const { task, refused, complete } = await planned(t, [
    ...plainTasks(2),
    { title: 'Whole', subtasks: plainTasks(1) },
  ]);
  await complete('task-1-1');
  assert.match(
    (await refused('move', { task_id: 'task-1-1', parent: 'task-1-2' })).text,
    /would count as done/,
  );

  await task('start', { task_id: 'task-1-3-1' });
  await task('move', { task_id: 'task-1-3-1', parent: 'phase-1' });
  assert.equal((await task('info', { task_id: 'task-1-3' })).task.status, 'pending');
});

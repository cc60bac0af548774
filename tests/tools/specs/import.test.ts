import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

const fixture = (name) => readFileSync(new URL(`../../fixtures/specs/${name}`, import.meta.url), 'utf8');

async function imported(t, files, args = {}) {
  const { repo, foundry } = await scenario(t, files);
  const { data, meta } = (await foundry.callTool('spec', { action: 'import', ...args })).structuredContent;
  const { hierarchy, metadata } = JSON.parse(repo.read(`specs/pending/${data.spec_id}.json`));

  assert.deepEqual(
    (await foundry.call('spec', { action: 'validate', spec_id: data.spec_id })).diagnostics,
    [],
  );
  return {
    ...data,
    foundry,
    hierarchy,
    metadata,
    warnings: meta.warnings,
    needs: (id) => hierarchy[id].dependencies.blocked_by,
  };
}

test("Task Master's statuses, subtasks and links carry over, and what does not is said", async (t) => {
  const plan = await imported(t, { '.taskmaster/tasks/tasks.json': fixture('tasks.json') });

  assert.deepEqual(plan.ready, ['task-1-2-1 Scan']);
  assert.deepEqual(['task-1-2', 'task-1-2-2', 'task-1-3'].map(plan.needs), [
    ['task-1-1'],
    ['task-1-2-1'],
    ['task-1-2-2'],
  ]);
  assert.deepEqual(plan.hierarchy['task-1-2'].metadata.acceptance_criteria, ['Round-trip a file.']);
  assert.equal(plan.hierarchy['task-1-4'].status, 'blocked');
  assert.equal(plan.metadata.cancelled_tasks[0].title, 'Fax');
  assert.match(plan.warnings.join(), /spike.*Cancelled.*3 → 77/);

  assert.deepEqual((await plan.foundry.call('spec', { action: 'import', tag: 'spike' })).ready, [
    'task-1-1 Try it',
  ]);
});

test("Spec Kit's stories run side by side, however the file was saved", async (t) => {
  const saved = `\uFEFF${fixture('tasks.md').replaceAll('\n', ' \r\n')}`;
  const plan = await imported(t, { 'specs/001-albums/tasks.md': saved }, { path: 'specs/001-albums' });

  assert.equal(plan.title, 'Photo albums');
  assert.deepEqual(plan.progress, { completed_tasks: 2, total_tasks: 9, percentage: 22 });
  assert.deepEqual(['phase-3', 'phase-4', 'phase-5'].map(plan.needs), [
    ['phase-2'],
    ['phase-2'],
    ['phase-3', 'phase-4'],
  ]);

  const { tasks } = await plan.foundry.call('task', { action: 'prepare-batch', spec_id: plan.spec_id });
  assert.deepEqual(
    tasks.map(({ metadata }) => metadata.file_path),
    ['src/album.ts', 'src/share.ts'],
  );
  assert.match(tasks[0].metadata.details, /immutable/);
  assert.deepEqual(plan.needs('task-3-1-2'), ['task-2-1', 'task-3-1-1']);
});

test('a file with no tasks is refused', async (t) => {
  const { foundry } = await scenario(t, { 'notes.md': '# Notes\n', 'tasks.json': '{"tasks": [}' });

  assert.match((await foundry.fail('spec', { action: 'import', path: 'notes.md' })).text, /holds no tasks/);
  assert.match(
    (await foundry.fail('spec', { action: 'import', path: 'tasks.json' })).text,
    /tasks.json:1:12/,
  );
});

test('an imported plan is not complete until the tests pass, even if all of it is ticked', async (t) => {
  const tasks = [{ id: 1, title: 'Parse', status: 'review', subtasks: [{ id: 1, status: 'done' }] }];
  const files = { justfile: 'test:\n    @exit 1\n', 'tasks.json': JSON.stringify({ tasks }) };
  const { foundry, spec_id, ready, warnings } = await imported(t, files, { path: 'tasks.json' });

  assert.deepEqual(ready, ['verify-1-1 Verify: Tasks']);
  assert.match(warnings.join(), /count as completed.*1 \(review\)/);

  const completion = { action: 'complete', spec_id, task_id: 'verify-1-1', completion_note: 'Done.' };
  assert.equal((await foundry.fail('task', completion)).code, 'CHECK_FAILED');
});

test('a phase that writes failing tests is not made to pass them', async (t) => {
  const text =
    '## Phase 3.2: Tests First (TDD)\n- [ ] T001 Test it\n## Phase 3.3: Core\n- [ ] T002 Build it\n';
  const { hierarchy } = await imported(t, { 'tasks.md': text }, { path: 'tasks.md' });

  assert.deepEqual(hierarchy['phase-1'].children, ['task-1-1']);
  assert.deepEqual(hierarchy['phase-2'].children, ['task-2-1', 'verify-2-1']);
});

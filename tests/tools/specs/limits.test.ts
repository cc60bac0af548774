import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { SpecCache } from '../../../src/core/specs/cache.ts';
import { completion, plainTasks, planned } from '../../support/specs.ts';

const capped = { env: { NODE_OPTIONS: '--max-old-space-size=96' } };

test('a file that is nested too deep is refused, whether or not it was read before', async (t) => {
  const { repo, path, task, refused } = await planned(t, plainTasks(1), capped);
  const sound = repo.read(path);
  await task('next');

  for (const depth of [200, 5_000_000]) {
    repo.write({ [path]: sound.replace('"Task 1"', '['.repeat(depth) + ']'.repeat(depth)) });
    assert.match((await refused('next')).text, /^LIMIT_EXCEEDED.*200 levels/);
  }
});

test('a plan with too many nodes or dependencies is refused, and nothing is written', async (t) => {
  const { repo, foundry } = await planned(t, plainTasks(1), capped);
  const refusal = async (args) => (await foundry.fail('spec', args)).text;

  const phases = Array(3).fill({ title: 'Phase', tasks: Array(40_000).fill({ title: 'Task' }) });
  assert.match(await refusal({ action: 'create', name: 'Huge', phases }), /^LIMIT_EXCEEDED.*100000 nodes/);

  repo.write({ 'tasks.md': '- [ ] T1 Do it\n'.repeat(1_000_000) });
  assert.match(await refusal({ action: 'import', path: 'tasks.md' }), /^LIMIT_EXCEEDED.*100000 nodes/);

  repo.write({ 'tasks.md': '- [ ] T1 Do it (depends on T1-T999)\n'.repeat(20_000) });
  assert.match(await refusal({ action: 'import', path: 'tasks.md' }), /^LIMIT_EXCEEDED.*500000 dependencies/);
  assert.ok(!repo.has('specs/pending'));
});

test('a save that could not be read again is refused', async (t) => {
  const { repo, path } = await planned(t, plainTasks(1));
  const before = repo.read(path);
  const huge = { bytes: Buffer.alloc(101 * 2 ** 20), spec: undefined };

  assert.throws(() => new SpecCache().write(join(repo.root, path), huge), /100 MB/);
  assert.equal(repo.read(path), before);
});

test('batches and texts past their limits are refused', async (t) => {
  const { refused } = await planned(t, plainTasks(1), capped);
  const attempt = { task_id: 'task-1-1', success: true, completion_note: 'Done.' };

  for (const [action, args, limit] of [
    ['start-batch', { task_ids: Array(101).fill('task-1-1') }, 100],
    ['complete-batch', { completions: Array(101).fill(attempt) }, 100],
    ['prepare-batch', { max_tasks: 26 }, 25],
    ['add', { parent: 'phase-1', title: 'a'.repeat(501) }, 500],
    ['complete', completion('task-1-1', { completion_note: 'a'.repeat(20_001) }), 20_000],
  ] as const) {
    assert.match((await refused(action, args)).text, new RegExp(`(limit is|at most) ${limit}\\b`));
  }
});

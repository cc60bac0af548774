import assert from 'node:assert/strict';
import { test } from 'node:test';
import { plainTasks, planned } from '../../support/specs.ts';

/** Does `theirs` on a branch and `ours` on main, ready for `git merge side`. */
async function diverged(t, ours, theirs) {
  const plan = await planned(t, [...plainTasks(2), { title: 'Two parts', subtasks: plainTasks(2) }]);
  const { repo } = plan;
  assert.match((await repo.cli(['init'])).stdout, /merge driver/);
  repo.commit('Plan');

  repo.git('switch', '--create', 'side');
  await theirs(plan);
  repo.commit('Theirs');
  repo.git('switch', 'main');
  await ours(plan);
  repo.commit('Ours');
  return plan;
}

test('branches that complete different tasks merge cleanly, with counts and roll-ups redone', async (t) => {
  const { repo, foundry, stored } = await diverged(
    t,
    async ({ complete, task }) => {
      await complete('task-1-1');
      await complete('task-1-3-1');
      await task('update', { task_id: 'task-1-2', title: 'Renamed' });
    },
    async ({ complete, task }) => {
      await complete('task-1-3-2');
      await task('add', { parent: 'phase-1', title: 'Added' });
    },
  );
  repo.git('merge', 'side');

  const { hierarchy, journal, progress_percentage } = stored();
  assert.deepEqual([hierarchy['task-1-3'].status, hierarchy['task-1-2'].title], ['completed', 'Renamed']);
  assert.deepEqual([journal.length, progress_percentage], [3, 50]);
  assert.deepEqual(
    journal.map(({ task_id }) => task_id),
    ['task-1-3-2', 'task-1-1', 'task-1-3-1'],
  );
  assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);
  assert.doesNotMatch((await repo.cli(['init'])).stdout, /merge/);
});

test('a true conflict stops the merge, and only its lines are marked', async (t) => {
  const retitle =
    (title, done) =>
    async ({ task, complete }) => {
      await task('update', { task_id: 'task-1-3', title });
      await complete(done);
    };
  const { repo, path, refused } = await diverged(
    t,
    retitle('Ours', 'task-1-1'),
    retitle('Theirs', 'task-1-2'),
  );

  assert.throws(() => repo.git('merge', 'side'));
  assert.deepEqual(repo.read(path).match(/<<<<<<<.*?>>>>>>>/gs), [
    '<<<<<<< ours\n      "title": "Ours",\n=======\n      "title": "Theirs",\n>>>>>>>',
  ]);
  assert.match((await refused('next')).text, /unresolved merge conflict/);
});

test('a merge that stopped for want of the driver can be redone as the error says', async (t) => {
  const { repo, path, refused, stored } = await diverged(
    t,
    ({ complete }) => complete('task-1-1'),
    ({ complete }) => complete('task-1-2'),
  );
  repo.git('config', '--remove-section', 'merge.foundry-spec');
  assert.throws(() => repo.git('merge', 'side'));
  assert.match((await refused('next')).text, /foundry-mcp init.*git checkout --merge/);

  await repo.cli(['init']);
  repo.git('checkout', '--merge', path);
  assert.equal(stored().hierarchy['phase-1'].completed_tasks, 2);
});

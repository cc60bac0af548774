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

const adding =
  (title) =>
  ({ task }) =>
    task('add', { parent: 'phase-1', title });

/** The title and status of each node that was added after the plan was written. */
function additions({ hierarchy }) {
  const added = Object.entries<any>(hierarchy).filter(([, { metadata }]) => metadata.added_at);
  return Object.fromEntries(added.map(([id, { title, status }]) => [id, `${title}: ${status}`]));
}

test('branches that each add a task and a phase keep both, and theirs are renumbered throughout', async (t) => {
  const grow = (name) => async (plan) => {
    await adding(name)(plan);
    const tasks = plainTasks(name === 'Ours' ? 1 : 2).map((task) => ({ ...task, depends_on: ['task-1-4'] }));
    await plan.foundry.call('spec', { action: 'add-phase', phases: [{ title: name, tasks }] });
    if (name === 'Theirs') await plan.complete('task-1-4');
  };
  const { repo, foundry, stored } = await diverged(t, grow('Ours'), grow('Theirs'));
  assert.match(repo.git('merge', 'side'), /task-1-4 "Theirs" is now task-1-5/);

  const { hierarchy, journal } = stored();
  const { 'task-1-4': ours, 'task-1-5': theirs } = additions(stored());
  assert.deepEqual([ours, theirs], ['Ours: pending', 'Theirs: completed']);
  assert.deepEqual(hierarchy['phase-3'].children, ['task-3-1', 'task-3-2', 'verify-3-1']);
  assert.deepEqual(hierarchy['task-1-4'].dependencies.blocks, ['verify-1-1', 'task-2-1']);
  assert.deepEqual(hierarchy['task-1-5'].dependencies.blocks, ['verify-1-1', 'task-3-1', 'task-3-2']);
  assert.equal(journal[0].task_id, 'task-1-5');
  assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);
});

for (const [how, steps] of Object.entries({
  'a rebase': [['rebase', 'main']],
  'a second merge': [
    ['switch', 'main'],
    ['merge', 'side~'],
    ['merge', 'side'],
  ],
  'a merge back': [
    ['switch', 'main'],
    ['merge', 'side~'],
    ['switch', 'side'],
    ['merge', 'main'],
  ],
})) {
  test(`later work on a renumbered task follows it through ${how}`, async (t) => {
    const plan = await diverged(t, adding('Tidy'), async (plan) => {
      await adding('Tidy')(plan);
      plan.repo.commit('Add');
      await plan.task('update', { task_id: 'task-1-4', title: 'Theirs' });
      await plan.complete('task-1-4');
      await adding('Later')(plan);
    });
    for (const step of [['switch', 'side'], ...steps]) plan.repo.git(...step);

    assert.deepEqual(additions(plan.stored()), {
      'task-1-4': 'Tidy: pending',
      'task-1-5': 'Theirs: completed',
      'task-1-6': 'Later: pending',
    });
    assert.deepEqual(
      plan.stored().journal.map(({ task_id }) => task_id),
      ['task-1-5'],
    );
    assert.deepEqual((await plan.foundry.call('spec', { action: 'validate' })).diagnostics, []);
  });
}

test('tasks that were added by hand are told apart by their titles', async (t) => {
  const typing =
    (title) =>
    ({ edit }) =>
      edit((nodes) => {
        Object.assign(nodes, { 'task-1-4': { title }, 'task-1-9': { title: 'Agreed' } });
        nodes['phase-1'].children.push('task-1-4', 'task-1-9');
      });
  const { repo, stored } = await diverged(t, typing('Ours'), typing('Theirs'));
  repo.git('merge', 'side');

  const { hierarchy } = stored();
  const titles = hierarchy['phase-1'].children.slice(4).map((id) => hierarchy[id].title);
  assert.deepEqual(titles, ['Ours', 'Theirs', 'Agreed']);
});

test('a task that is renamed after its plan was squashed is not doubled', async (t) => {
  const { repo, task, path } = await planned(t, plainTasks(2));
  await repo.cli(['init']);
  repo.git('add', '--all', '--', '.', ':!specs');
  repo.git('commit', '-m', 'Init');
  repo.git('switch', '--create', 'side');
  repo.commit('Plan');
  repo.git('switch', 'main');
  repo.git('merge', '--squash', 'side');
  repo.commit('Squashed');
  repo.git('switch', 'side');
  await task('update', { task_id: 'task-1-1', title: 'Renamed' });
  repo.commit('Rename');

  assert.throws(() => repo.git('merge', 'main'));
  assert.doesNotMatch(repo.read(path), /task-1-3/);
});

test('a task that was added by hand and kept its id can be renamed later', async (t) => {
  const typing = ({ edit }) =>
    edit((nodes) => {
      nodes['task-1-4'] = { title: 'Ours' };
      nodes['phase-1'].children.push('task-1-4');
    });
  const { repo, task, complete, stored } = await diverged(t, typing, adding('Theirs'));
  repo.git('merge', 'side');
  repo.git('switch', '--create', 'later');
  await task('update', { task_id: 'task-1-4', title: 'Renamed' });
  repo.commit('Rename');
  repo.git('switch', 'main');
  await complete('task-1-4');
  repo.commit('Complete');
  repo.git('merge', 'later');

  const { title, status } = stored().hierarchy['task-1-4'];
  assert.deepEqual([title, status], ['Renamed', 'completed']);
});

test('entries on a task that they added and removed do not land on ours', async (t) => {
  const { repo, stored } = await diverged(t, adding('Ours'), async (plan) => {
    await adding('Theirs')(plan);
    await plan.task('remove', { task_id: 'task-1-4' });
  });
  repo.git('merge', 'side');

  assert.equal(stored().hierarchy['task-1-4'].title, 'Ours');
  assert.deepEqual(
    stored().journal.map(({ task_id }) => task_id),
    ['task-1-5'],
  );
});

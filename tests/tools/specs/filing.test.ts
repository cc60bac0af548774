import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository } from '../../support/repository.ts';
import { plainTasks, planned } from '../../support/specs.ts';

const addThird = ({ task }) => task('add', { parent: 'phase-1', title: 'Third' });

/** main finishes and files the spec, while side does `theirs`. */
async function filedMeanwhile(t, theirs = addThird, ours = async (_) => {}) {
  const plan = await planned(
    t,
    plainTasks(2).map((task) => ({ ...task, checks: ['lint', 'test'] })),
  );
  const { repo, foundry, spec_id } = plan;
  await repo.cli(['init']);
  repo.commit('Plan');

  repo.git('switch', '--create', 'side');
  await theirs(plan);
  repo.commit('Theirs');
  repo.git('switch', 'main');
  await ours(plan);
  for (const id of ['task-1-1', 'task-1-2', 'verify-1-1'])
    await plan.complete(id, { completion_note: `Did ${id}. ${'At length. '.repeat(200)}` });
  await foundry.call('lifecycle', { action: 'complete' });
  repo.commit('Ours');

  const fix = (args = {}) => foundry.call('spec', { action: 'fix', spec_id, ...args });
  return { ...plan, fix, filed: `specs/completed/${spec_id}.json` };
}

for (const [when, steps] of Object.entries({
  'during a merge': [['merge', 'side']],
  'once both are staged': [
    ['merge', 'side'],
    ['add', '--all'],
  ],
  'once both are committed': [
    ['merge', 'side'],
    ['add', '--all'],
    ['commit', '-m', 'Both'],
  ],
  'during a rebase': [['rebase', 'side']],
})) {
  test(`fix joins a spec that one branch filed and another added to, ${when}`, async (t) => {
    const { repo, foundry, fix, filed, stored, task, refused } = await filedMeanwhile(t);
    const [first, ...rest] = steps;
    assert.throws(() => repo.git(...first));
    for (const step of rest) repo.git(...step);

    const { meta } = (await foundry.callTool('task', { action: 'prepare' })).structuredContent;
    assert.match(String(meta.warnings), /several folders.*"fix"/);
    assert.match(
      (await foundry.call('repo_overview')).state.specs,
      /^\S+ is in several folders, which spec fix joins$/,
    );
    assert.equal((await foundry.call('spec', { action: 'validate' })).diagnostics[0].code, 'SEVERAL_COPIES');
    assert.match((await refused('start', { task_id: 'task-1-3' })).text, /Delete neither/);

    await fix({ dry_run: true });
    assert.ok(repo.has(filed));
    assert.match((await fix()).applied[0], /^Joined .* in specs\/active/);

    assert.ok(!repo.has(filed));
    assert.equal(stored().journal.length, 3);
    assert.equal((await task('info', { task_id: 'task-1-2' })).verification, 'verified');
    assert.equal((await task('next')).title, 'Third');
    assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);
  });
}

const retitle =
  (title) =>
  ({ task }) =>
    task('update', { task_id: 'task-1-1', title });

test('a joined spec with nothing open stays filed', async (t) => {
  const { repo, fix, filed, path } = await filedMeanwhile(t, retitle('Theirs'));
  assert.throws(() => repo.git('merge', 'side'));
  await fix();

  assert.ok(!repo.has(path));
  assert.equal(JSON.parse(repo.read(filed)).hierarchy['task-1-1'].title, 'Theirs');
});

test('a join marks true conflicts, and says only to resolve them', async (t) => {
  const { repo, foundry, path, refused } = await filedMeanwhile(t, retitle('Theirs'), retitle('Ours'));
  assert.throws(() => repo.git('merge', 'side'));
  assert.match((await foundry.fail('spec', { action: 'fix' })).text, /Joined.*Resolve the marked/s);

  assert.match(repo.read(path), /<{7} ours\n.*"Ours",\n={7}\n.*"Theirs",\n>{7}/);
  assert.doesNotMatch((await refused('next')).text, /checkout/);
});

test('an old copy that was restored does not undo the work', async (t) => {
  const { repo, foundry, path } = await filedMeanwhile(t);
  repo.git('checkout', 'main~', '--', path);
  repo.commit('Restore');
  await foundry.fail('spec', { action: 'fix' });

  assert.match(repo.read(path), /<{7} ours\n\s*"status": "completed".*Did task-1-2/s);
});

test('nor does one that a merge brings, from a branch that began after the work', async (t) => {
  const { repo, foundry, path } = await filedMeanwhile(t);
  repo.git('switch', '--create', 'restoring');
  repo.git('checkout', 'main~', '--', path);
  repo.commit('Restore');
  repo.git('switch', 'main');
  repo.commit('Later');
  repo.git('merge', '--no-commit', 'restoring');
  await foundry.callTool('spec', { action: 'fix' });

  assert.match(repo.read(path), /Did task-1-2/);
});

test('open work that a merge puts in a filed spec is pointed out', async (t) => {
  const { repo, foundry, spec_id } = await filedMeanwhile(t);
  assert.match(repo.git('merge', '-X', 'find-renames=5%', 'side'), /now has open work: task-1-3/);

  assert.match((await foundry.call('repo_overview')).state.specs, /is filed as completed with task-1-3 open/);
  const { diagnostics } = await foundry.call('spec', { action: 'validate', spec_id });
  assert.deepEqual(
    diagnostics.map(({ code }) => code),
    ['FILED_WITH_OPEN_WORK'],
  );
});

test('with no spec active, the one completed last is named, and is what pr and the journal mean', async (t) => {
  const { foundry, spec_id, refused } = await filedMeanwhile(t);
  await foundry.call('spec', { action: 'create', name: 'Waiting' });

  assert.equal((await foundry.call('review', { action: 'pr' })).title, 'Plan');
  assert.equal((await foundry.call('journal', { action: 'list' })).spec_id, spec_id);
  assert.equal((await foundry.call('repo_overview')).state.specs, `1 pending; last completed ${spec_id}`);
  assert.ok((await refused('next')).text.includes(`pass ${spec_id}`));
});

/** Each of two branches creates a spec called Cleanup. */
async function namesakes(t, ours, theirs) {
  const repo = repository(t, { justfile: 'test:\n' });
  const foundry = await repo.connect();
  await repo.cli(['init']);
  repo.commit('Init');
  repo.git('branch', 'side');

  let spec_id = '';
  for (const [branch, { title, activate }] of Object.entries<any>({ side: theirs, main: ours })) {
    repo.git('switch', branch);
    const phases = [{ title, tasks: plainTasks(1) }];
    ({ spec_id } = await foundry.call('spec', { action: 'create', name: 'Cleanup', phases, activate }));
    repo.commit(title);
  }
  return { repo, foundry, spec_id };
}

test('two specs that were given one id are not fused, and can be parted as the error says', async (t) => {
  const { repo, foundry, spec_id } = await namesakes(t, { title: 'Ours' }, { title: 'Theirs' });
  assert.throws(() => repo.git('merge', 'side'));
  assert.match((await foundry.call('repo_overview')).state.specs, /two different specs/);

  const { text } = await foundry.fail('spec', { action: 'get', spec_id });
  const [show, checkout] = [...text.matchAll(/`git (.*?)( > NEW)?`/g)].map(([, words]) => words.split(' '));
  repo.write({ 'specs/pending/other.json': repo.git(...show) });
  repo.git(...checkout);

  const phasesOf = async (spec_id) => (await foundry.call('spec', { action: 'get', spec_id })).phases.join();
  assert.match(await phasesOf(spec_id), /^phase-1 Ours: pending, 0\/2$/);
  assert.match(await phasesOf('other'), /^phase-1 Theirs: pending, 0\/2$/);
});

test('nor does fix fuse them when they lie in two folders', async (t) => {
  const { repo, foundry } = await namesakes(t, { title: 'Ours', activate: true }, { title: 'Theirs' });
  repo.git('merge', 'side');

  assert.match((await foundry.fail('spec', { action: 'fix' })).text, /two different specs/);
  assert.equal(repo.git('status', '--short'), '');
});

test('one plan that was created on both branches merges', async (t) => {
  const { repo, foundry, spec_id } = await namesakes(t, { title: 'Same' }, { title: 'Same' });
  repo.git('merge', 'side');
  assert.equal((await foundry.call('spec', { action: 'get', spec_id })).phases.length, 1);
});

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Project } from '../../../src/core/project.ts';
import { SpecStore } from '../../../src/core/specs/store.ts';
import { completion, plainTasks, planned } from '../../support/specs.ts';

test('a save keeps unknown fields, spellings and line ends, and changes only what it must', async (t) => {
  const { repo, path, task } = await planned(t, plainTasks(2));
  const extra = '"custom": {"hours": 1.0, "dash": "\\u2014", "big": 12345678901234567890},\n  "hierarchy"';
  const before = `\uFEFF${repo.read(path).replace('"hierarchy"', extra).replaceAll('\n', '\r\n')}`;
  repo.write({ [path]: before });

  await task('update', { task_id: 'task-1-2', title: 'Renamed' });
  const [old, saved] = [before, repo.read(path)].map((text) => text.split('\r\n'));
  const changed = saved.filter((line, index) => line !== old[index]);
  assert.deepEqual(
    changed.map((line) => line.split('"')[1]),
    ['last_updated', 'title'],
  );
});

test('a hand edit is seen at once, and a hand tick shows as unverified', async (t) => {
  const { task, edit } = await planned(t, [{ title: 'Checked', checks: ['test'] }]);
  assert.equal((await task('next')).task_id, 'task-1-1');

  edit((nodes) => Object.assign(nodes['task-1-1'], { status: 'Done' }));
  assert.equal((await task('next')).task_id, 'verify-1-1');
  assert.equal((await task('list', { status: 'unverified' })).tasks[0].task_id, 'task-1-1');
});

test('a broken file is reported with its position, left alone, and hides no other', async (t) => {
  const { repo, foundry, spec_id, task } = await planned(t, plainTasks(1));
  const broken = '{\n  "hierarchy": {\n    "a": oops\n  }\n}\n';
  repo.write({ 'specs/pending/broken.json': broken, '../elsewhere.json': '{"hierarchy":{}}' });
  symlinkSync(join(repo.home, 'elsewhere.json'), join(repo.root, 'specs/pending/link.json'));

  const { specs } = await foundry.call('spec', { action: 'list' });
  assert.deepEqual(
    specs.map((spec) => spec.spec_id),
    [spec_id, 'broken', 'link'],
  );
  assert.match(specs[1].error, /specs\/pending\/broken.json:3:10/);
  assert.match(specs[2].error, /outside/);

  assert.equal((await foundry.fail('spec', { action: 'fix', spec_id: 'broken' })).code, 'INVALID_FORMAT');
  assert.equal((await foundry.call('spec', { action: 'validate', spec_id: 'broken' })).is_valid, false);
  assert.equal(repo.read('specs/pending/broken.json'), broken);
  assert.equal((await task('next')).found, true);
});

test('a damaged tree can be worked, and fix repairs it', async (t) => {
  const { foundry, task, edit } = await planned(t, plainTasks(3));
  edit((nodes) => {
    nodes['phase-1'].children = ['task-1-1', 'task-1-1', 'spec-root', 'task-1-2', 'verify-1-1'];
    Object.assign(nodes['task-1-1'], { status: 'todo', parent: 'nowhere', metadata: undefined });
    nodes['task-1-2'].dependencies.blocks = [];
    nodes['verify-1-1'].metadata.verification_type = 'auto';
    nodes['spec-root'].total_tasks = 9;
  });
  assert.equal((await task('list', { status: 'ready' })).count, 3);

  const { diagnostics } = await foundry.call('spec', { action: 'validate' });
  assert.deepEqual([...new Set(diagnostics.map(({ code }) => code))].sort(), [
    'BIDIRECTIONAL_INCONSISTENCY',
    'CYCLE_DETECTED',
    'INVALID_STATUS',
    'INVALID_VERIFICATION_TYPE',
    'MISSING_NODE_FIELD',
    'MISSING_PARENT',
    'PARENT_CHILD_MISMATCH',
    'TOTAL_TASKS_MISMATCH',
  ]);

  await foundry.call('spec', { action: 'fix' });
  assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);
});

test('a dependency cycle is named by validate and by next', async (t) => {
  const { foundry, task, edit } = await planned(t, plainTasks(1));
  edit((nodes) => nodes['task-1-1'].dependencies.blocked_by.push('verify-1-1'));

  assert.equal(
    (await foundry.call('spec', { action: 'validate' })).diagnostics[0].code,
    'CIRCULAR_DEPENDENCY',
  );
  assert.match((await task('next')).in_the_way[0], /cycle: .*task-1-1/);
});

test('the lifecycle moves the file by its rules, and spec_id is needed once two are active', async (t) => {
  const { repo, foundry, spec_id } = await planned(t, plainTasks(1));
  const second = await foundry.call('spec', { action: 'create', name: 'Plan' });
  assert.equal(second.spec_id, spec_id.replace(/1$/, '2'));

  await foundry.call('lifecycle', { action: 'activate' });
  assert.match((await foundry.fail('task', { action: 'next' })).text, /2 specs are active/);

  assert.match(
    (await foundry.fail('lifecycle', { action: 'complete', spec_id })).text,
    /task-1-1, verify-1-1/,
  );
  const forced = await foundry.call('lifecycle', { action: 'complete', spec_id, force: true });
  assert.deepEqual(forced.unfinished, ['task-1-1', 'verify-1-1']);
  assert.ok(repo.has(`specs/completed/${spec_id}.json`));

  assert.equal(
    (await foundry.fail('lifecycle', { action: 'move', spec_id, to_folder: 'pending' })).code,
    'CONFLICT',
  );
  await foundry.call('lifecycle', { action: 'archive', spec_id });
  assert.equal((await foundry.call('lifecycle', { action: 'state', spec_id })).folder, 'archived');
});

test('resources, prompts, the overview and the rendering show the spec', async (t) => {
  const { repo, foundry, spec_id } = await planned(t, [{ title: 'Say "hi" <b>\n```' }, { title: 'Other' }]);
  await foundry.call('task', completion('task-1-2'));
  const read = async (uri) =>
    JSON.parse((await foundry.request('resources/read', { uri })).result.contents[0].text);

  assert.equal((await read('foundry://specs/')).specs[0].completed_tasks, 1);
  assert.equal((await read('foundry://specs/pending/')).count, 0);
  assert.equal((await read(`foundry://specs/active/${spec_id}`)).spec_id, spec_id);
  assert.equal((await read(`foundry://specs/${spec_id}/journal`)).journal[0].content, 'Did task-1-2.');
  for (const { id, phases } of (await read('foundry://templates/')).templates) {
    await foundry.call('spec', { action: 'create', name: id, phases, dry_run: true });
  }

  for (const [name, args, expected] of [
    ['start_feature', { feature_name: 'Dimming' }, /Dimming/],
    ['debug_test', { test_name: 'blinks' }, /blinks/],
    ['complete_phase', {}, /- task-1-1/],
    ['review_spec', { spec_id }, /Did task-1-2/],
  ]) {
    const { result } = await foundry.request('prompts/get', { name, arguments: args });
    assert.match(result.messages[0].content.text, expected);
  }
  assert.match((await foundry.call('repo_overview')).state.specs, /1\/3 done, next task-1-1/);

  const { stdout } = await repo.cli(['spec', 'render']);
  assert.match(stdout, /- \[x\] task-1-2: Other \(unverified\)/);
  assert.match(stdout, /n1\["task-1-1: Say #34;hi#34; #60;b#62; #96;#96;#96;"\].*n1 --> n3/s);
});

test('an edit of the same length, made just after a save, is seen', async (t) => {
  const { repo, path, task } = await planned(t, plainTasks(1));

  for (let round = 0; round < 20; round++) {
    await task('update', { task_id: 'task-1-1', title: 'Saved' });
    repo.write({ [path]: repo.read(path).replace('Saved', 'Typed') });
    assert.equal((await task('next')).title, 'Typed');
  }
});

test('validate finds a node that a repeated id hides', async (t) => {
  const { repo, foundry, path } = await planned(t, plainTasks(2));
  repo.write({ [path]: repo.read(path).replace('"task-1-2": {', '"task-1-1": {') });

  assert.equal((await foundry.call('spec', { action: 'validate' })).diagnostics[0].code, 'DUPLICATE_ENTRY');
});

test('a spec that lies in two folders is not read from one and written to the other', async (t) => {
  const { repo, spec_id, path, refused } = await planned(t, plainTasks(1));
  const [twin, before] = [`specs/pending/${spec_id}.json`, repo.read(path)];
  repo.write({ [twin]: before });

  const { code, text } = await refused('complete', completion('task-1-1'));
  assert.equal(code, 'CONFLICT');
  assert.ok(text.includes(twin) && text.includes(path), text);
  assert.deepEqual([repo.read(twin), repo.read(path)], [before, before]);
});

test('a hand edit made while a change is being worked out is not overwritten', async (t) => {
  const { repo, spec_id, edit, stored } = await planned(t, plainTasks(2));
  const project = new Project({ cwd: repo.root, env: repo.env, flags: {}, command: [], now: Date.now });

  const changing = project.use(SpecStore).change(spec_id, (draft) => {
    draft.set('task-1-1', { title: 'Saved' });
    edit((nodes) => Object.assign(nodes['task-1-2'], { title: 'Typed' }));
  });
  await assert.rejects(changing, { code: 'CONFLICT' });
  assert.equal(stored().hierarchy['task-1-2'].title, 'Typed');
});

test("a server that has read a spec sees each of another's changes as the writer does", async (t) => {
  const { repo, foundry, task, edit } = await planned(t, plainTasks(3));
  const watcher = await repo.connect();
  const listing = { action: 'list', max_depth: 9 };

  for (const change of [
    () => task('start', { task_id: 'task-1-1' }),
    () => foundry.call('task', completion('task-1-1')),
    () => task('move', { task_id: 'task-1-3', position: 1 }),
    () => task('add', { parent: 'task-1-2', title: 'Part' }),
    () => foundry.call('task', completion('task-1-2-1')),
    () => task('remove', { task_id: 'task-1-3' }),
  ]) {
    await watcher.call('task', listing);
    await change();
    assert.deepEqual(await watcher.call('task', listing), await foundry.call('task', listing));
  }

  edit((nodes) => Object.assign(nodes, { 'task-1-1': null }));
  assert.match((await watcher.fail('task', listing)).text, /task-1-1"\] is not an object/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Project } from '../../../src/core/project.ts';
import { criteriaDigest } from '../../../src/core/specs/evidence/criteria.ts';
import { recordFidelityReview } from '../../../src/core/specs/evidence/evidence.ts';
import { workingTree } from '../../../src/core/specs/evidence/working-tree.ts';
import { SpecStore } from '../../../src/core/specs/store.ts';
import { eventually } from '../../support/eventually.ts';
import { completion, planned } from '../../support/specs.ts';

const checked = (...checks) => ({ title: 'Checked', checks });
const impatient = { env: { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.3' } };

test('a failing check refuses with its digest, which prepare shows until it passes', async (t) => {
  const { repo, foundry, task, complete, stored } = await planned(t, [checked('lint', 'test')]);
  repo.write({ 'src/a.ts': 'bad\n' });

  const { code, text } = await foundry.fail('task', completion('task-1-1'));
  assert.equal(code, 'CHECK_FAILED');
  assert.match(text, /src\/a.ts:1.*it is not good/);
  assert.equal(stored().hierarchy['task-1-1'].status, 'pending');
  assert.match((await task('prepare')).last_failure.digest, /it is not good/);

  repo.write({ 'src/a.ts': 'good\n' });
  assert.equal((await complete('task-1-1')).verification, 'verified');

  const { evidence, last_failure } = stored().hierarchy['task-1-1'].metadata;
  assert.deepEqual(
    evidence.map(({ check }) => check),
    ['lint', 'test'],
  );
  assert.equal(evidence[1].commit, repo.git('rev-parse', 'HEAD').trim());
  assert.equal(evidence[1].tests.passed, 3);
  assert.equal(last_failure, undefined);
});

test('a pass is reused across tasks, commits and servers, until the tree changes', async (t) => {
  const { repo, task, complete, runs } = await planned(t, [
    checked('test'),
    checked('test'),
    checked('test'),
  ]);
  repo.write({ 'src/b.ts': 'new\n' });

  await task('verify', { task_id: 'task-1-1' });
  repo.commit('Work');
  await complete('task-1-1');
  await (await repo.connect()).call('task', completion('task-1-2'));
  assert.deepEqual(runs(), ['test']);

  await task('verify', { task_id: 'task-1-3' });
  repo.write({ 'src/b.ts': 'newer\n' });
  await complete('task-1-3');
  assert.deepEqual(runs(), ['test', 'test']);
});

test('a run that changes the tree proves nothing', async (t) => {
  const { foundry } = await planned(t, [checked('scribble')]);

  const { code, text } = await foundry.fail('task', completion('task-1-1'));
  assert.equal(code, 'TREE_CHANGED');
  assert.match(text, /notes.txt/);
});

test('a check that outlasts the call is picked up by any server, and runs once', async (t) => {
  const { repo, foundry, runs } = await planned(t, [checked('slow')], impatient);
  const patient = await repo.connect();

  assert.equal((await foundry.fail('task', completion('task-1-1'))).code, 'CHECK_RUNNING');
  assert.equal((await foundry.fail('task', completion('task-1-1'))).code, 'CHECK_RUNNING');
  repo.write({ '../go': '' });

  assert.equal((await patient.call('task', completion('task-1-1'))).verification, 'verified');
  assert.deepEqual(runs(), ['slow']);
});

test('an edit during a long check voids it, and the next call runs it again', async (t) => {
  const { repo, foundry, runs } = await planned(t, [checked('slow')], impatient);
  const patient = await repo.connect();

  await foundry.fail('task', completion('task-1-1'));
  await eventually(() => runs().length === 1);
  repo.write({ 'src/a.ts': 'edited\n', '../go': '' });

  assert.equal((await patient.fail('task', completion('task-1-1'))).code, 'TREE_CHANGED');
  await patient.call('task', completion('task-1-1'));
  assert.deepEqual(runs(), ['slow', 'slow']);
});

test('no lock is held while a check runs, and a check added meanwhile is not skipped', async (t) => {
  const { repo, foundry, task, runs } = await planned(t, [checked('slow')]);
  const completing = foundry.fail('task', completion('task-1-1'));
  await eventually(() => runs().length === 1);

  await task('update', { task_id: 'task-1-1', checks: ['slow', 'lint'] });
  repo.write({ '../go': '' });
  assert.match((await completing).text, /checks of task-1-1 changed/);
});

test('each phase ends with the tests, and default checks cover tasks that name none', async (t) => {
  const files = { 'foundry-mcp.toml': '[checks]\ndefault = ["lint"]\n' };
  const { foundry, complete, runs } = await planned(t, [checked()], { files });

  assert.match((await foundry.fail('task', completion('verify-1-1'))).text, /waits for task-1-1/);
  assert.equal((await complete('task-1-1')).next_task_id, 'verify-1-1');
  assert.equal((await complete('verify-1-1')).spec_complete, true);
  assert.deepEqual(runs(), ['lint', 'test']);
});

test('a parent with checks does not complete with its last child', async (t) => {
  const { task, complete, runs } = await planned(t, [{ ...checked('lint'), subtasks: [{ title: 'Part' }] }]);

  await complete('task-1-1-1');
  assert.equal((await task('next')).task_id, 'task-1-1');
  await complete('task-1-1');
  assert.deepEqual(runs(), ['lint']);
});

test('gated recipes, shell commands and manual checks wait for confirmation', async (t) => {
  const { foundry, complete, runs } = await planned(t, [
    checked('deploy'),
    { title: 'Shell', type: 'verify', metadata: { command: 'echo shell >> ../runs' } },
    { title: 'Look', type: 'verify', verification_type: 'manual' },
  ]);
  const ids = ['task-1-1', 'verify-1-1', 'verify-1-2'];

  for (const id of ids) assert.equal((await foundry.fail('task', completion(id))).code, 'NEEDS_CONFIRMATION');
  assert.deepEqual(runs(), []);

  for (const id of ids) assert.equal((await complete(id, { confirm: true })).verification, 'verified');
  assert.deepEqual(runs(), ['deploy', 'shell']);
});

test('the person can decline a waiver', async (t) => {
  const { foundry } = await planned(t, [checked('test')], { person: () => ({ action: 'decline' }) });
  const waiver = { waive: ['test'], reason: 'In a hurry.', confirm: true };

  assert.equal((await foundry.fail('task', completion('task-1-1', waiver))).code, 'CONFIRMATION_DECLINED');
});

test('waiving and removing take a reason and the gate, and the lifecycle reports them', async (t) => {
  const { foundry, task, refused, complete } = await planned(t, [checked('test'), checked('lint')]);
  const leave = { reason: 'The rig is down.', confirm: true };

  for (const [action, args] of [
    ['complete', completion('task-1-1', { waive: ['test'] })],
    ['update', { task_id: 'task-1-2', checks: [] }],
    ['update', { task_id: 'task-1-2', metadata: { checks: null } }],
    ['remove', { task_id: 'verify-1-1' }],
  ]) {
    assert.equal((await refused(action, args)).code, 'MISSING_REQUIRED');
    assert.equal((await refused(action, { ...args, reason: 'Why not.' })).code, 'NEEDS_CONFIRMATION');
  }

  assert.equal((await complete('task-1-1', { waive: ['test'], ...leave })).verification, 'waived');
  await task('update', { task_id: 'task-1-2', checks: [], ...leave });
  assert.equal((await complete('task-1-2')).verification, 'unverified');
  await complete('verify-1-1');

  assert.equal((await foundry.call('journal', { action: 'list', entry_type: 'deviation' })).count, 2);
  const report = await foundry.call('lifecycle', { action: 'complete' });
  assert.deepEqual(report.waived, ['task-1-1: test (The rig is down.)']);
  assert.deepEqual(report.unverified, ['task-1-2']);
  assert.deepEqual(report.removed_checks, ['task-1-2: lint']);
});

test('setting the status or the metadata is no way round a check', async (t) => {
  const { refused } = await planned(t, [checked('scribble'), checked('absent')]);
  const task_id = 'task-1-1';

  assert.equal((await refused('update-status', { task_id, status: 'done' })).code, 'TREE_CHANGED');
  assert.equal((await refused('update', { task_id, metadata: { evidence: [] } })).code, 'VALIDATION_ERROR');
  assert.equal((await refused('complete', completion('phase-1'))).code, 'CONFLICT');
  assert.match((await refused('complete', completion('task-1-2'))).text, /no recipe "absent"/);
});

test('a fidelity node completes on a review of this tree only', async (t) => {
  const node = { title: 'Review', type: 'verify', verification_type: 'fidelity' };
  const { repo, foundry, spec_id, complete } = await planned(t, [node]);
  const project = new Project({ cwd: repo.root, env: repo.env, flags: {}, command: [], now: Date.now });
  const spec = project.use(SpecStore).open(spec_id);
  const review = async () =>
    recordFidelityReview(project, {
      specId: spec_id,
      nodeId: 'verify-1-1',
      criteria: criteriaDigest(spec, spec.node('verify-1-1')),
      tree: (await workingTree(project)).hash,
    });

  await review();
  repo.write({ 'src/a.ts': 'changed\n' });
  assert.equal((await foundry.fail('task', completion('verify-1-1'))).code, 'REVIEW_REQUIRED');

  await review();
  assert.equal((await complete('verify-1-1')).verification, 'verified');
});

test('a check whose server was killed is run again, not trusted and not waited for', async (t) => {
  const { repo, foundry, runs } = await planned(t, [checked('slow')], impatient);
  await foundry.fail('task', completion('task-1-1'));
  await eventually(() => runs().length === 1);

  const completing = (await repo.connect()).call('task', completion('task-1-1'));
  foundry.process.kill('SIGKILL');
  await eventually(() => runs().length === 2);
  repo.write({ '../go': '' });
  assert.equal((await completing).verification, 'verified');
});

test('removing a task is no way round the default checks', async (t) => {
  const files = { 'foundry-mcp.toml': '[checks]\ndefault = ["test"]\n' };
  const parent = { title: 'Parent', subtasks: [{ title: 'Easy' }, { title: 'Hard' }] };
  const { foundry, task, refused, complete } = await planned(t, [parent], { files });
  const removal = { task_id: 'task-1-1-2', reason: 'Out of scope.' };
  await complete('task-1-1-1');

  assert.equal((await refused('remove', { task_id: removal.task_id })).code, 'MISSING_REQUIRED');
  assert.equal((await refused('remove', removal)).code, 'NEEDS_CONFIRMATION');
  await task('remove', { ...removal, confirm: true });

  await complete('verify-1-1');
  const report = await foundry.call('lifecycle', { action: 'complete' });
  assert.deepEqual(report.removed_checks, ['task-1-1-2: test']);
});

test("a person's word does not outlive a reopening, though no file has changed", async (t) => {
  const look = { title: 'Look', type: 'verify', verification_type: 'manual', checks: ['lint'] };
  const { task, refused, complete, runs } = await planned(t, [look]);
  await complete('verify-1-1', { confirm: true });

  await task('update', { task_id: 'verify-1-1', status: 'pending' });
  assert.equal((await refused('complete', completion('verify-1-1'))).code, 'NEEDS_CONFIRMATION');
  await complete('verify-1-1', { confirm: true });

  const { task_id } = await task('add', { parent: 'phase-1', title: 'Rewire the board' });
  await complete(task_id);
  assert.equal((await refused('complete', completion('verify-1-1'))).code, 'NEEDS_CONFIRMATION');
  assert.deepEqual(runs(), ['lint']);
});

test('a phase is verified by the tests that the test tool runs, whatever their name', async (t) => {
  const empty = "suite:\n    @printf '# tests 0\\n# pass 0\\n# fail 0\\n'\n";

  for (const files of [
    { justfile: 'alias test := suite\nsuite:\n    @exit 1\n' },
    { justfile: empty, 'foundry-mcp.toml': '[test]\nfull = "suite"\n' },
  ]) {
    const { refused } = await planned(t, [], { files });
    assert.equal((await refused('complete', completion('verify-1-1'))).code, 'CHECK_FAILED');
  }
});

test('a command that runs no tests proves nothing', async (t) => {
  const command = "printf '# tests 0\\n# pass 0\\n# fail 0\\n'";
  const { refused } = await planned(t, [{ title: 'Run', type: 'verify', metadata: { command } }]);
  assert.match((await refused('complete', completion('verify-1-1', { confirm: true }))).text, /ran no tests/);
});

test('a credential in a failure, a note or a reason does not reach the file', async (t) => {
  const token = `ghp_${'aB3dE5gH7jK9'.repeat(3)}`;
  const files = { justfile: `test:\n    @echo 'a.c:1:1: error: ${token} is refused'; exit 1\n` };
  const { repo, path, task, refused, complete } = await planned(t, [{ title: 'Log in', checks: ['test'] }], {
    files,
  });
  const [task_id, said] = ['task-1-1', `It wants ${token} here.`];

  await task('start', { task_id, note: said });
  await refused('complete', completion(task_id));
  assert.match(repo.read(path), /\*\*\* is refused/);

  await task('block', { task_id, reason: said });
  await task('unblock', { task_id, resolution: said });
  await task('complete-batch', { completions: [{ task_id, success: false, completion_note: said }] });
  await complete(task_id, { completion_note: said, waive: ['test'], reason: said, confirm: true });
  assert.ok(!repo.read(path).includes(token));
});

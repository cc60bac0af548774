import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { planned } from '../../support/specs.ts';

/** The tests need a service, whose state lies outside the working tree. */
const justfile = `
alias t := test

test *filter:
    @echo test >> ../runs
    @! grep -q hung ../state || sleep 60
    @! grep -q down ../state

build app:
    @echo build >> ../runs
    @[ {{app}} != broken ] && ! grep -q down ../state

lint:
    @! grep -q untidy ../state

slow:
    @echo slow >> ../runs
    @while [ ! -e ../go ]; do sleep 0.05; done

ci: lint test

pack: (build "good")

audit: (build "broken")
`;

async function verified(t, check = 'test', options = {}) {
  const files = { justfile, '../state': 'up' };
  const plan = await planned(t, [{ title: 'Work', checks: [check] }], { files, ...options });
  await plan.task('verify', { task_id: 'task-1-1' });

  return {
    ...plan,
    async failWhile(state, tool = 'test', args: object = { action: 'run' }) {
      plan.repo.write({ '../state': state });
      await plan.foundry.fail(tool, args);
    },
    async refusal() {
      return (await plan.refused('complete', { task_id: 'task-1-1', completion_note: 'Done.' })).code;
    },
    async told() {
      const filing = await plan.foundry.callTool('lifecycle', {
        action: 'complete',
        force: true,
        dry_run: true,
      });
      const { body } = await plan.foundry.call('review', { action: 'pr' });
      return `${filing.structuredContent.meta.warnings}\n${body}`;
    },
  };
}

for (const [check, tool, args] of [
  ['test', 'quality_gate', {}],
  ['test', 'test', { action: 'run' }],
  ['t', 'run_recipe', { recipe: 'test' }],
  ['test a*', 'run_recipe', { recipe: 't', args: ['a*'] }],
  ['test', 'run_recipe', { recipe: 'test', args: ['one-file'] }],
  ['test', 'run_recipe', { recipe: 'ci' }],
  ['ci', 'test', { action: 'run' }],
  ['pack', 'run_recipe', { recipe: 'build', args: ['good'] }],
]) {
  test(`a pass of ${check} is not reused once ${tool} ${JSON.stringify(args)} has failed`, async (t) => {
    const { repo, failWhile, refusal, complete } = await verified(t, check);
    await failWhile('down', tool, args);
    assert.equal(await refusal(), 'CHECK_FAILED');

    repo.write({ '../state': 'up' });
    assert.equal((await complete('task-1-1')).verification, 'verified');
  });
}

test('a run that timed out counts as a failure', async (t) => {
  const { repo, failWhile, refusal } = await verified(t);
  await failWhile('hung', 'run_recipe', { recipe: 'test', timeout: 1 });
  repo.write({ '../state': 'down' });

  assert.equal(await refusal(), 'CHECK_FAILED');
});

test('a failure while the other checks run stops the completion', async (t) => {
  const { repo, task, failWhile, refusal, runs } = await verified(t);
  await task('update', { task_id: 'task-1-1', checks: ['test', 'slow'] });
  const completing = refusal();
  await eventually(() => runs().includes('slow'));
  await failWhile('down');
  repo.write({ '../go': '' });

  assert.equal(await completing, 'CONFLICT');
  assert.equal(await refusal(), 'CHECK_FAILED');
});

test('a failure outlasts its job, a pass on other files, and the masking of its command', async (t) => {
  const env = { FOUNDRY_MCP_JOBS_KEEP: '3', DB_PASSWORD: 'postgres' };
  const { repo, foundry, failWhile, refusal } = await verified(t, 'test postgres', { env });
  const run = { recipe: 'test', args: ['postgres'] };
  const source = repo.read('src/a.ts');
  await failWhile('down', 'run_recipe', run);

  repo.write({ '../state': 'up', 'src/a.ts': 'other' });
  for (let count = 0; count < 5; count++) await foundry.call('run_recipe', run);
  repo.write({ '../state': 'down', 'src/a.ts': source });

  assert.equal(await refusal(), 'CHECK_FAILED');
});

test('a pass is reused after a failure of another app, or of another step', async (t) => {
  const { foundry, task, failWhile, complete, runs } = await verified(t, 'pack');
  await task('update', { task_id: 'task-1-1', checks: ['pack', 'test'] });
  await task('verify', { task_id: 'task-1-1' });
  await foundry.fail('run_recipe', { recipe: 'audit' });
  await failWhile('untidy', 'run_recipe', { recipe: 'ci' });

  assert.equal((await complete('task-1-1')).verification, 'verified');
  assert.deepEqual(runs(), ['build', 'test', 'build']);

  const other = await verified(t, 'build good');
  await other.foundry.fail('run_recipe', { recipe: 'build', args: ['broken'] });
  await other.complete('task-1-1');
  assert.deepEqual(other.runs(), ['build', 'build']);
});

for (const [when, edit, standing] of [
  ['on the same files', {}, 'passed on the present tree, but a later run failed'],
  ['after an edit', { 'src/a.ts': 'edited' }, 'failed'],
]) {
  test(`reviews and the filing of a spec tell of a failure ${when}, until it is verified`, async (t) => {
    const { repo, task, failWhile, complete, told } = await verified(t);
    await complete('task-1-1');
    await complete('verify-1-1');
    repo.write(edit);
    await failWhile('down');

    assert.match(await told(), /not been verified since: test\. .*task_id="task-1-1"/);
    assert.ok((await told()).includes(`- test: ${standing}, for task-1-1, verify-1-1\n`));

    repo.write({ '../state': 'up' });
    await task('verify', { task_id: 'task-1-1' });
    assert.doesNotMatch(await told(), /not been verified|have changed|failed,/);
  });
}

test('a check whose last run passed is not told as failed', async (t) => {
  const { repo, foundry, failWhile, complete, told } = await verified(t);
  await complete('task-1-1');
  repo.write({ 'src/a.ts': 'edited' });
  await failWhile('down');
  repo.write({ '../state': 'up' });
  await foundry.call('test', { action: 'run' });

  assert.match(await told(), /- test: passed, but files or criteria have changed since, for task-1-1\n/);
});

test('a check that was waived or removed after its failure is not told as failed', async (t) => {
  const { task, refused, failWhile, complete, told } = await verified(t);
  await failWhile('down');
  await task('update', { task_id: 'verify-1-1', checks: ['lint'], reason: 'Moved.', confirm: true });
  await complete('task-1-1', { waive: ['test'], reason: 'The service is down.', confirm: true });
  await complete('verify-1-1');
  await refused('verify', { task_id: 'task-1-1' });

  assert.match(await told(), /0 tasks unverified, 2 checks waived or removed/);
  assert.match(await told(), /- test: waived \(The service is down\.\)/);
  assert.doesNotMatch(await told(), /not been verified|test: failed/);
});

test('a completed task that fails its checks is unverified until they pass for any task', async (t) => {
  const { repo, task, refused, complete } = await verified(t);
  const shown = async () => (await task('list')).tasks[0].verification;
  await complete('task-1-1');
  repo.write({ '../state': 'down', 'src/a.ts': 'edited' });

  await refused('verify', { task_id: 'task-1-1' });
  assert.equal(await shown(), 'unverified');

  repo.write({ '../state': 'up' });
  await complete('verify-1-1');
  assert.equal(await shown(), 'verified');
});

test("an earlier task's fresh pass does not lift the warning that files have changed", async (t) => {
  const { repo, task, complete, told } = await verified(t, 'lint');
  await complete('task-1-1');
  await complete('verify-1-1');
  repo.write({ 'src/a.ts': 'edited' });
  await task('verify', { task_id: 'task-1-1' });

  assert.match(await told(), /files have changed.*task_id="verify-1-1"/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planned } from '../../support/specs.ts';

/** The tests need a service, whose state lies outside the working tree. */
const justfile = `
alias t := test

test *filter:
    @echo test >> ../runs
    @! grep -q hung ../state || sleep 60
    @! grep -q down ../state || (printf '# pass 2\\n# fail 1\\n'; exit 1)

build app:
    @echo build >> ../runs
    @[ {{app}} != broken ]

lint:
    @! grep -q untidy ../state

ci: lint test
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

test('a pass is reused after a failure on other files, of another app or of another step', async (t) => {
  const { repo, foundry, task, failWhile, complete, runs } = await verified(t, 'build good');
  await task('update', { task_id: 'task-1-1', checks: ['build good', 'test'] });
  await task('verify', { task_id: 'task-1-1' });
  const source = repo.read('src/a.ts');

  await foundry.fail('run_recipe', { recipe: 'build', args: ['broken'] });
  await failWhile('untidy', 'run_recipe', { recipe: 'ci' });
  repo.write({ 'src/a.ts': 'without the fix' });
  await failWhile('down');
  repo.write({ 'src/a.ts': source });

  assert.equal((await complete('task-1-1')).verification, 'verified');
  assert.deepEqual(runs(), ['build', 'test', 'build', 'test']);
});

for (const [when, edit] of [
  ['on the same files', {}],
  ['after an edit', { 'src/a.ts': 'edited' }],
]) {
  test(`reviews and the filing of a spec tell of a failure ${when}, until the check passes`, async (t) => {
    const { repo, task, failWhile, complete, told } = await verified(t);
    await complete('task-1-1');
    await complete('verify-1-1');
    repo.write(edit);
    await failWhile('down');

    assert.match(await told(), /failed at their last run: test\. .*task_id="task-1-1"/);
    assert.match(await told(), /- test: failed, for task-1-1, verify-1-1\n/);

    repo.write({ '../state': 'up' });
    await task('verify', { task_id: 'task-1-1' });
    assert.doesNotMatch(await told(), /failed at their last run|have changed|test: failed/);
  });
}

test('a check that was waived or removed after its failure is not told as failed', async (t) => {
  const { task, failWhile, complete, told } = await verified(t);
  await failWhile('down');
  await task('update', { task_id: 'verify-1-1', checks: ['lint'], reason: 'Moved.', confirm: true });
  await complete('task-1-1', { waive: ['test'], reason: 'The service is down.', confirm: true });
  await complete('verify-1-1');

  assert.match(await told(), /- test: waived \(The service is down\.\)/);
  assert.doesNotMatch(await told(), /failed at their last run|test: failed/);
});

test('a completed task that fails its checks is no longer shown as verified', async (t) => {
  const { repo, task, refused, complete } = await verified(t);
  const shown = async () => (await task('list')).tasks[0].verification;
  await complete('task-1-1');
  repo.write({ '../state': 'down', 'src/a.ts': 'edited' });

  await refused('verify', { task_id: 'task-1-1' });
  assert.equal(await shown(), 'unverified');

  repo.write({ '../state': 'up' });
  await task('verify', { task_id: 'task-1-1' });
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

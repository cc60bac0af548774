import assert from 'node:assert/strict';
import { test } from 'node:test';
import { planned } from '../../support/specs.ts';

/** The tests need a service, whose state lies outside the working tree. */
const files = {
  justfile: 'test *filter:\n  @echo test >> ../runs\n  @! grep -q down ../state\n',
  '../state': 'up',
};

const failingCalls = [
  ['test', 'quality_gate', {}],
  ['test', 'test', { action: 'run' }],
  ['test', 'run_recipe', { recipe: 'test' }],
  ['test a*', 'run_recipe', { recipe: 'test', args: ['a*'] }],
];

for (const [check, tool, args] of failingCalls) {
  test(`saved evidence of ${check} is not reused once ${tool} has failed`, async (t) => {
    const { repo, foundry, task, refused, complete } = await planned(
      t,
      [{ title: 'Work', checks: [check] }],
      {
        files,
      },
    );
    await task('verify', { task_id: 'task-1-1' });
    repo.write({ '../state': 'down' });
    await foundry.fail(tool, args);

    const completion = { task_id: 'task-1-1', completion_note: 'Done.' };
    assert.equal((await refused('complete', completion)).code, 'CHECK_FAILED');

    repo.write({ '../state': 'up' });
    assert.equal((await complete('task-1-1')).verification, 'verified');
  });
}

test('a pass is reused after a failure of other arguments, or one that a pass has followed', async (t) => {
  const { repo, foundry, task, complete, runs } = await planned(t, [{ title: 'Work', checks: ['test'] }], {
    files,
  });
  await task('verify', { task_id: 'task-1-1' });
  repo.write({ '../state': 'down' });
  await foundry.fail('run_recipe', { recipe: 'test' });
  repo.write({ '../state': 'up' });
  await foundry.call('run_recipe', { recipe: 'test' });
  repo.write({ '../state': 'down' });
  await foundry.fail('run_recipe', { recipe: 'test', args: ['other'] });

  await complete('task-1-1');
  assert.equal(runs().length, 4);
});

test('reviews and the filing of a spec tell of a later failure, until the check passes again', async (t) => {
  const { repo, foundry, task, complete } = await planned(t, [{ title: 'Work', checks: ['test'] }], {
    files,
  });
  const told = async () => {
    const filing = await foundry.callTool('lifecycle', { action: 'complete', dry_run: true });
    const { body } = await foundry.call('review', { action: 'pr' });
    return { warnings: String(filing.structuredContent.meta.warnings), body };
  };
  await complete('task-1-1');
  await complete('verify-1-1');
  repo.write({ '../state': 'down' });
  await foundry.fail('test', { action: 'run' });

  const after = await told();
  assert.match(after.warnings, /test.? has failed since it last passed.*task_id="verify-1-1"/);
  assert.match(after.body, /- test: passed, but a later run failed, for task-1-1, verify-1-1\n/);

  repo.write({ '../state': 'up' });
  await task('verify', { task_id: 'verify-1-1' });

  const again = await told();
  assert.doesNotMatch(again.warnings, /has failed/);
  assert.match(again.body, /- test: passed on the present tree, for task-1-1, verify-1-1\n/);
});

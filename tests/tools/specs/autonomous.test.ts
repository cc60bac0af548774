import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { completion, plainTasks, planned } from '../../support/specs.ts';

async function autonomous(t, tasks, config = {}, options = {}) {
  const plan = await planned(t, tasks, options);
  await plan.task('session-config', { auto_mode: true, ...config });
  return { ...plan, pause: async (args = {}) => (await plan.task('prepare', args)).autonomous.pause_reason };
}

const usage = (tokens, more = {}) =>
  JSON.stringify({ ...more, message: { usage: { input_tokens: 10, cache_read_input_tokens: tokens - 10 } } });

test('a full context withholds work until the mode is turned on again', async (t) => {
  const { task, refused, pause } = await autonomous(t, plainTasks(1));

  assert.equal(await pause({ context_used: 84 }), null);
  assert.equal(await pause({ context_used: 85 }), 'context');
  assert.equal((await task('next')).found, false);
  assert.equal((await refused('start', { task_id: 'task-1-1' })).code, 'AUTONOMOUS_PAUSED');

  await task('session-config', { auto_mode: true });
  assert.equal((await task('prepare')).task_id, 'task-1-1');
});

test('three failures in a row pause', async (t) => {
  const { repo, foundry, complete, pause } = await autonomous(t, [
    { title: 'Hard', checks: ['test'] },
    ...plainTasks(1),
  ]);
  const failOnce = () => foundry.fail('task', completion('task-1-1'));
  repo.write({ 'src/a.ts': 'bad\n' });

  await failOnce();
  await complete('task-1-2');
  await failOnce();
  await failOnce();
  assert.equal(await pause(), null);
  await failOnce();
  assert.equal(await pause(), 'error');
});

test('it pauses when blocked, at the limit, and for the user', async (t) => {
  const { task, complete, pause } = await autonomous(t, plainTasks(1), { max_tasks: 1 });

  await task('block', { task_id: 'task-1-1', reason: 'No board.' });
  assert.equal(await pause(), 'blocked');
  await task('unblock', { task_id: 'task-1-1' });
  assert.equal(await pause(), null);

  await complete('task-1-1');
  assert.equal(await pause(), 'limit');

  await task('session-config', { auto_mode: false });
  assert.equal(await pause(), 'user');
  await task('start', { task_id: 'verify-1-1' });
});

test("the transcript's last turn of the main conversation gives the context", async (t) => {
  const transcript = [
    usage(20_000),
    usage(90_000),
    usage(500, { isSidechain: true }),
    '{"message":{"usage"',
  ].join('\n');
  const options = { files: { '../logs/one.jsonl': transcript }, flags: ['--transcript-dir', '../logs'] };
  const { foundry, pause } = await autonomous(t, plainTasks(1), {}, options);

  assert.equal((await foundry.call('server', { action: 'context' })).context_percentage_used, 90);
  assert.equal(await pause(), 'context');
});

test('transcripts are read only when the user, not the project, opts in', async (t) => {
  const { repo, foundry } = await scenario(t);
  repo.write({ [`../.claude/projects/${repo.root.replace(/[^A-Za-z0-9]/g, '-')}/one.jsonl`]: usage(1_000) });
  assert.equal((await foundry.fail('server', { action: 'context' })).code, 'TRANSCRIPTS_DISABLED');

  const allowed = await repo.connect({ env: { FOUNDRY_MCP_ALLOW_TRANSCRIPTS: '1' } });
  assert.equal((await allowed.call('server', { action: 'context' })).context_tokens, 1_000);

  repo.write({ 'foundry-mcp.toml': 'allow_transcripts = true\n' });
  assert.equal((await foundry.fail('server', { action: 'context' })).code, 'INVALID_SETTINGS');
});

import assert from 'node:assert/strict';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isRunning, processIdentity } from '../../../src/platform/process-table.ts';
import { eventually } from '../../support/eventually.ts';
import { repository, scenario } from '../../support/repository.ts';

const impatient = { env: { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.1' } };
const untilReleased =
  'echo begun; touch begun; until [ -e release ]; do sleep 0.05; done; touch finished; echo done';

const files = {
  justfile: `held:\n  @${untilReleased}\nflash:\n  @${untilReleased}\nerase:\n  @true\ntree:\n  @./tree.sh\nvia it:\n  @just {{it}}\n`,
  // One child ignores SIGTERM, and one has a process group of its own.
  'tree.sh': `#!/bin/bash
(trap '' TERM; exec sleep 300) & first=$!
[ -z "$OWN_GROUP" ] || set -m
sleep 300 &
echo $first $! >pids.tmp; mv pids.tmp pids; wait`,
};

async function grandchildren(repo) {
  await eventually(() => repo.has('pids'));
  return repo
    .read('pids')
    .trim()
    .split(' ')
    .map((pid) => processIdentity(Number(pid)));
}

const allGone = (identities) => eventually(() => !identities.some(isRunning));

async function ended(foundry, job_id) {
  await eventually(async () => (await foundry.call('job', { action: 'log', job_id })).status !== 'running');
  return foundry.call('job', { action: 'cancel', job_id });
}

test('a long call answers running, and any server can wait for its job', async (t) => {
  const { repo, foundry } = await scenario(t, files, impatient);
  const other = await repo.connect();

  const { status, job_id } = await foundry.call('run_recipe', { recipe: 'held' });
  assert.equal(status, 'running');
  assert.equal((await other.call('job', { action: 'list' })).jobs[0].status, 'running');
  assert.match((await other.call('repo_overview')).state.workflow, /job-1 held/);

  const waiting = other.call('job', { action: 'wait', job_id });
  repo.write({ release: '' });
  assert.equal((await waiting).output, 'begun\ndone');
});

const ways = {
  'job cancel': (foundry) => foundry.call('job', { action: 'cancel', job_id: 'job-1' }),
  'job cancel from the CLI': (_, repo) => repo.cli(['job', 'cancel', 'job-1']),
  'a cancelled request': (foundry) =>
    foundry.send({ method: 'notifications/cancelled', params: { requestId: 'run' } }),
  'the end of input': (foundry) => foundry.close(),
  SIGTERM: (foundry) => foundry.process.kill(),
};

for (const [way, stop] of Object.entries(ways)) {
  test(`${way} stops the whole process tree`, async (t) => {
    const { repo, foundry } = await scenario(t, files, {
      env: { OWN_GROUP: process.platform === 'linux' ? '1' : '' },
    });
    foundry.send({
      id: 'run',
      method: 'tools/call',
      params: { name: 'run_recipe', arguments: { recipe: 'tree' } },
    });
    const started = await grandchildren(repo);

    await stop(foundry, repo);

    await allGone(started);
    assert.equal((await ended(await repo.connect(), 'job-1')).status, 'cancelled');
  });
}

test('a killed server takes its jobs with it, and they show as interrupted', async (t) => {
  const { repo, foundry } = await scenario(t, files, impatient);
  await foundry.call('run_recipe', { recipe: 'tree' });
  const started = await grandchildren(repo);

  foundry.process.kill('SIGKILL');

  await allGone(started);
  assert.equal((await ended(await repo.connect(), 'job-1')).status, 'interrupted');
});

test('a recipe that leaves a daemon behind still ends, and the daemon lives', async (t) => {
  const { repo, foundry } = await scenario(t, {
    justfile:
      'up:\n  @(until [ -e go ]; do sleep 0.05; done; for n in 1 2 3; do echo tick; sleep 0.1; done; touch lived) & echo up\n',
  });

  assert.equal((await foundry.call('run_recipe', { recipe: 'up' })).output, 'up');
  await foundry.close();

  repo.write({ go: '' });
  await eventually(() => repo.has('lived'));
});

for (const [way, leave] of Object.entries({
  disconnects: ways['the end of input'],
  'is killed': (foundry) => foundry.process.kill('SIGKILL'),
})) {
  test(`a hardware job finishes when its server ${way}, and no other runs meanwhile`, async (t) => {
    const { repo, foundry } = await scenario(t, files, impatient);
    const { job_id } = await foundry.call('run_recipe', { recipe: 'flash', confirm: true });
    await leave(foundry);
    await foundry.exited;

    const other = await repo.connect();
    const busy = await other.fail('run_recipe', { recipe: 'erase', confirm: true });
    assert.match(busy.text, /^HARDWARE_BUSY.*flash/);
    assert.equal(
      (await other.fail('run_recipe', { recipe: 'via', args: ['erase'], confirm: true })).code,
      'HARDWARE_BUSY',
    );

    repo.write({ release: '' });
    assert.equal((await other.call('job', { action: 'wait', job_id })).output, 'begun\ndone');
    assert.equal((await other.call('run_recipe', { recipe: 'erase', confirm: true })).status, 'passed');
  });
}

test('linked work trees share the board, and a hardware job can be cancelled', async (t) => {
  const { repo, foundry } = await scenario(t, files, impatient);
  repo.git('worktree', 'add', '../linked');
  const linked = await repo.connect({ flags: ['--root', '../linked'] });
  const { job_id } = await foundry.call('run_recipe', { recipe: 'flash', confirm: true });

  assert.equal((await linked.fail('run_recipe', { recipe: 'erase', confirm: true })).code, 'HARDWARE_BUSY');
  assert.equal((await foundry.call('job', { action: 'cancel', job_id })).status, 'cancelled');
  assert.equal((await linked.call('run_recipe', { recipe: 'erase', confirm: true })).status, 'passed');
});

test('a project in a subfolder shares the board with its twin in a linked work tree', async (t) => {
  const repo = repository(t, { 'fw/justfile': 'flash:\n  @sleep 60\n' });
  repo.git('worktree', 'add', '../linked');
  const main = await repo.connect({ ...impatient, flags: ['--root', 'fw'] });
  const linked = await repo.connect({ ...impatient, flags: ['--root', '../linked/fw'] });
  const flash = { recipe: 'flash', confirm: true };

  const { job_id } = await main.call('run_recipe', flash);

  assert.equal((await linked.fail('run_recipe', flash)).code, 'HARDWARE_BUSY');
  await main.call('job', { action: 'cancel', job_id });
});

test('the log is whole, in pages or by pattern', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'count:\n  @seq 1 9000\n' });
  const { job_id, output, next } = await foundry.call('run_recipe', { recipe: 'count' });
  assert.match(output, /^\d{4}\n.*9000$/s);
  assert.match(next, /action="log"/);

  let [whole, cursor] = ['', undefined];
  do {
    const page = await foundry.call('job', { action: 'log', job_id, cursor });
    [whole, cursor] = [whole + page.text, page.next_cursor];
  } while (cursor);
  assert.equal(whole, Array.from({ length: 9000 }, (_, index) => `${index + 1}\n`).join(''));

  const { matches } = await foundry.call('job', { action: 'log', job_id, pattern: '^4[01]00$' });
  assert.deepEqual(
    matches.map(({ text }) => text),
    ['4000', '4100'],
  );
  assert.match(
    (await foundry.call('job', { action: 'log', job_id, cursor: matches[1].at })).text,
    /^4100\n4101\n/,
  );
});

test('a bad pattern, or one that never ends, is refused', async (t) => {
  const { foundry } = await scenario(t, { justfile: `say:\n  @echo ${'a'.repeat(60)}!\n` });
  const { job_id } = await foundry.call('run_recipe', { recipe: 'say' });

  assert.equal((await foundry.fail('job', { action: 'log', job_id, pattern: '(' })).code, 'VALIDATION_ERROR');
  assert.equal(
    (await foundry.fail('job', { action: 'log', job_id, pattern: '(a+)+$' })).code,
    'LIMIT_EXCEEDED',
  );
  assert.equal((await foundry.fail('job', { action: 'log', job_id: '../../x' })).code, 'NOT_FOUND');
});

test('secrets from the environment and from .env reach neither the reply nor the disk', async (t) => {
  const justfile = 'set dotenv-load\nleak:\n  @echo "$API_TOKEN $DB_PASSWORD $DB_URL $COLOUR"\n';
  const env = { API_TOKEN: 'tok-123456', DB_URL: 'pg://me:hun@ter22@db/x', COLOUR: 'turquoise' };
  const { repo, foundry } = await scenario(
    t,
    { justfile, '../.env': 'A=open\r\nDB_PASSWORD="${A} \\"ses"#ame\r\n' },
    { env },
  );

  const { output } = await foundry.call('run_recipe', { recipe: 'leak' });

  assert.equal(output, '*** *** pg://me:***@db/x turquoise');
  assert.equal(repo.read('.foundry/local/jobs/job-1.log'), `${output}\n`);
});

test('old logs are pruned, ids are never reused, and git sees none of it', async (t) => {
  const repo = repository(t, { justfile: 'ok:\n  @true\n', 'foundry-mcp.toml': '[jobs]\nkeep = 2' });
  const foundry = await repo.connect();

  for (let run = 0; run < 5; run++) await foundry.call('run_recipe', { recipe: 'ok' });

  const logs = readdirSync(join(repo.root, '.foundry/local/jobs')).filter((name) => name.endsWith('.log'));
  assert.deepEqual(logs, ['job-4.log', 'job-5.log']);
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('a link to nothing cannot take a write outside the project', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'ok:\n', '.foundry/local/other': '' });
  symlinkSync(join(repo.home, 'outside'), join(repo.root, '.foundry/local/.gitignore'));

  assert.equal((await foundry.fail('run_recipe', { recipe: 'ok' })).code, 'OUTSIDE_PROJECT');
  assert.ok(!repo.has('../outside'));
});

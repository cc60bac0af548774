import assert from 'node:assert/strict';
import { test } from 'node:test';
import { completion, justfile, planned } from '../../support/specs.ts';
import { entity, log, namesOf } from './graph.ts';

const checked = { title: 'Repair the parser', checks: ['test'] };
const [bad, good] = [{ 'src/a.ts': 'bad\n' }, { 'src/a.ts': 'good\n' }];

test('task prepare includes the few entities that bear on the task and its file', async (t) => {
  const tasks = [
    { title: 'Add retries to the uploader', file_path: 'src/net/s3.ts' },
    { title: 'Update the tests for a user' },
  ];
  const { repo, foundry, task } = await planned(t, tasks);
  const entities = [
    entity('Bucket limits', 'Parts under 5 MB are refused by src/net/s3.ts.'),
    entity('Uploads', 'The uploader must not retry a 403'),
    entity('Lunch', 'The user says: add pizza to the order, and update the tests list'),
  ];
  await foundry.call('create_entities', { entities });

  assert.deepEqual((await task('prepare')).memory, entities.slice(0, 2));
  assert.equal((await task('prepare', { task_id: 'task-1-2' })).memory, undefined);

  const without = await repo.connect({ flags: ['--toolsets', 'specs'] });
  const readOnly = await repo.connect({ flags: ['--read-only'] });
  assert.equal((await without.call('task', { action: 'prepare' })).memory, undefined);
  assert.equal((await readOnly.call('task', { action: 'prepare' })).memory.length, 2);
});

test('task prepare takes a hyphenated word for the same word joined', async (t) => {
  const { foundry, task } = await planned(t, [{ title: 'Validate the email' }]);
  const entities = [entity('Sign-up', 'An E-mail may have a plus sign')];
  await foundry.call('create_entities', { entities });

  assert.deepEqual((await task('prepare')).memory, entities);
});

test('decisions in the journal are found by memory search, and stored once', async (t) => {
  const { repo, foundry, spec_id, path } = await planned(t, [checked]);
  const found = async (client) => namesOf(await client.call('search_nodes', { query: 'queue' }));
  const entry = { action: 'add', title: 'Use SQS', content: 'A managed queue needs no upkeep.' };
  assert.deepEqual(await found(foundry), []);

  await foundry.call('journal', { ...entry, entry_type: 'decision' });
  await foundry.call('journal', { ...entry, title: 'Only a note', entry_type: 'note' });
  const names = await found(foundry);
  assert.deepEqual(names, [`Use SQS (${spec_id})`]);
  assert.equal((await foundry.call('open_nodes', { names })).entities[0].observations[0], entry.content);
  assert.equal(
    (await foundry.call('semantic_search', { query: 'queues', entityTypes: ['decision'] })).count,
    1,
  );
  assert.deepEqual(await found(await repo.connect({ flags: ['--toolsets', 'memory'] })), []);
  const relations = [{ from: names[0], to: names[0], relationType: 'replaces' }];
  assert.match((await foundry.fail('create_relations', { relations })).text, /entry in a spec's journal/);
  assert.ok(!repo.has(log));

  repo.write({ [path]: '{broken' });
  assert.deepEqual(await found(foundry), []);
});

test('a later job that fails the same way shows the note of the task that fixed it', async (t) => {
  const files = {
    ...bad,
    justfile: `${justfile}\nother:\n    @echo 'src/b.ts:1:1: error: another thing'; exit 1\n`,
  };
  const { repo, foundry, task, complete } = await planned(t, [checked], { files });
  const token = `ghp_${'q7Zk3Vb9Tn2W'.repeat(3)}`;

  await foundry.fail('task', completion('task-1-1'));
  repo.write(good);
  await task('verify', { task_id: 'task-1-1' });
  await complete('task-1-1', { completion_note: `Put the word back, using ${token}.` });
  assert.match(repo.read(log), /`test` failed: src\/a.ts:1: it is not good.*Put the word back, using \*\*\*/);

  repo.write(bad);
  const later = await repo.connect();
  assert.match(
    (await later.fail('run_recipe', { recipe: 'test' })).text,
    /Fixed by task-1-1 .*Put the word back/,
  );
  assert.match((await later.fail('quality_gate')).text, /Put the word back/);
  assert.doesNotMatch((await later.fail('run_recipe', { recipe: 'other' })).text, /Fixed by/);

  const without = await repo.connect({ flags: ['--toolsets', 'workflow'] });
  assert.doesNotMatch((await without.fail('run_recipe', { recipe: 'test' })).text, /Fixed by/);
});

test('a failure that says nothing of its cause is not taken for another', async (t) => {
  const files = { ...bad, justfile: 'test:\n    @grep -q good src/a.ts\n    @test ! -e other\n' };
  const { repo, foundry, complete } = await planned(t, [checked], { files });

  await foundry.fail('task', completion('task-1-1'));
  repo.write(good);
  await complete('task-1-1');

  repo.write({ other: '' });
  assert.doesNotMatch((await foundry.fail('run_recipe', { recipe: 'test' })).text, /Fixed by/);
});

test('nothing is remembered of a waived check, or without the memory toolset', async (t) => {
  const waived = await planned(t, [checked], { files: bad });
  await waived.foundry.fail('task', completion('task-1-1'));
  await waived.complete('task-1-1', { waive: ['test'], reason: 'Later', confirm: true });
  assert.ok(!waived.repo.has(log));

  const off = await planned(t, [checked], { files: bad, flags: ['--toolsets', 'specs'] });
  await off.foundry.fail('task', completion('task-1-1'));
  off.repo.write(good);
  await off.complete('task-1-1');
  assert.ok(!off.repo.has(log));
});

test('a test that fails at another assertion, or with other values, is not taken for the one that was fixed', async (t) => {
  const source = (first, second, lead = '') => ({
    'a.test.cjs': `${lead}const assert = require('node:assert');
require('node:test')('totals', () => {
  const [sum, count] = [${first}, ${second}];
  assert.strictEqual(sum, 1);
  assert.strictEqual(count, 1);
});`,
  });
  const files = { ...source(0, 1), justfile: 'test:\n    @node --test a.test.cjs\n' };
  const { repo, foundry, complete } = await planned(t, [checked], { files });
  const recalls = async (...values) => {
    repo.write(source(...values));
    return /Fixed by/.test((await foundry.fail('run_recipe', { recipe: 'test' })).text);
  };

  await foundry.fail('task', completion('task-1-1'));
  repo.write(source(1, 1));
  await complete('task-1-1');

  assert.deepEqual(
    [await recalls(0, 1, '\n\n'), await recalls(1, 0), await recalls(2, 1)],
    [true, false, false],
  );
});

test("only a task's last failure is remembered, and only if its cause is known", async (t) => {
  const rememberedAfter = async (...outputs) => {
    const files = { justfile: 'test:\n    @! grep . out.txt\n', 'out.txt': '' };
    const { repo, foundry, complete } = await planned(t, [checked], { files });

    for (const output of outputs) {
      repo.write({ 'out.txt': output });
      await foundry.fail('task', completion('task-1-1'));
    }
    repo.write({ 'out.txt': '' });
    await complete('task-1-1');
    return repo.has(log) ? repo.read(log).match(/failed: [^"]+/g) : [];
  };
  const slip = 'a.c:1:1: error: a slip';

  assert.deepEqual(await rememberedAfter(slip, 'a.c:2:1: error: the fault'), ['failed: a.c:2: the fault']);
  assert.deepEqual(await rememberedAfter(slip, 'ERROR: see above'), []);
});

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from './support/eventually.ts';
import { everydayFiles, note } from './support/everyday.ts';
import { repository } from './support/repository.ts';

const heapMegabytes = 96;
const idle = { justfile: 'idle:\n    @sleep 600\n' };

/** A server that dies if its heap passes the cap. Buffers lie outside the heap, so its peak is checked too. */
async function capped(t, files = {}, { env = {}, revision = undefined } = {}) {
  const repo = repository(t, { ...everydayFiles, ...files });
  const foundry = await repo.connect({
    revision,
    env: { ...env, NODE_OPTIONS: `--max-old-space-size=${heapMegabytes}` },
  });

  const stillServes = async () => {
    assert.deepEqual((await foundry.request('ping')).result, {});
    if (process.platform === 'linux') assert.ok(foundry.megabytes('VmHWM') < heapMegabytes * 3);
  };
  const refuses = async (tool, args, expected) => {
    assert.match((await foundry.fail(tool, args)).text, expected);
    await stillServes();
  };
  return { repo, foundry, refuses, stillServes };
}

/** The file takes no room on disk. */
function hugeFile(repo, path) {
  repo.write({ [path]: '' });
  truncateSync(join(repo.root, path), 2 ** 30);
}

test('a message of 400 MB, or nested a million deep', async (t) => {
  const { foundry, stillServes } = await capped(t);
  const { stdin } = foundry.process;
  const megabyte = Buffer.alloc(2 ** 20, 'x');

  stdin.write('{"jsonrpc":"2.0","id":"long","method":"ping","params":{"a":"');
  for (let count = 0; count < 400; count++) if (!stdin.write(megabyte)) await once(stdin, 'drain');
  stdin.write(`"}}\n{"jsonrpc":"2.0","id":"deep","method":"ping","params":{"a":${'['.repeat(1e6)}}}\n`);

  await eventually(() => foundry.unclaimed.length === 2);
  assert.match(foundry.unclaimed[0].error.message, /16 Mi?B/);
  assert.match(foundry.unclaimed[1].error.message, /64/);
  await stillServes();
});

test('arguments far past their limits', async (t) => {
  const { foundry, refuses } = await capped(t, { justfile: 'say word:\n    @echo {{quote(word)}}\n' });
  const long = 'a b'.repeat(1_500_000);
  const relation = { from: 'A', to: 'A', relationType: 'is', metadata: { long } };

  await refuses('run_recipe', { recipe: 'say', args: [long] }, /^LIMIT_EXCEEDED.*100,?000/);
  await refuses('run_recipe', { recipe: 'say', args: ['a'], timeout: 86_401 }, /at most 86400/);
  await refuses('search_code', { pattern: long }, /the limit is 10000/);
  await refuses('create_entities', note(long), /the limit is 2000/);
  await refuses('create_entities', note('A', long), /the limit is 30000/);
  await refuses('start_mission', { goal: long }, /the limit is 20000/);
  await refuses('spec', { action: 'create', name: long }, /the limit is/);
  await refuses('job', { action: 'log', job_id: long }, /^NOT_FOUND/);
  await refuses('job', { action: long }, /^VALIDATION_ERROR/);
  await refuses('job', { action: 'list', [long]: 1 }, /is not known/);

  await foundry.call('create_entities', note('A'));
  await refuses('create_relations', { relations: [relation] }, /the limit is 10000/);
});

test('files of a gigabyte', async (t) => {
  const { repo, refuses } = await capped(t);

  hugeFile(repo, 'src/huge.ts');
  await refuses('code', { action: 'outline', path: 'src/huge.ts' }, /^LIMIT_EXCEEDED.*12 MB/);

  hugeFile(repo, 'tasks.md');
  await refuses('spec', { action: 'import', path: 'tasks.md' }, /^LIMIT_EXCEEDED.*50 MB/);

  hugeFile(repo, 'specs/active/huge.json');
  await refuses('spec', { action: 'get', spec_id: 'huge' }, /^LIMIT_EXCEEDED.*100 MB/);

  hugeFile(repo, 'foundry-mcp.toml');
  await refuses('list_recipes', {}, /^LIMIT_EXCEEDED.*foundry-mcp\.toml/);
});

test('more changed files than impact takes', async (t) => {
  const { repo, refuses } = await capped(t);
  for (let count = 0; count <= 1_000; count++) repo.write({ [`src/new-${count}.ts`]: 'export {};\n' });

  await refuses('code', { action: 'impact' }, /^LIMIT_EXCEEDED/);
});

test('more jobs than may run at once', async (t) => {
  const env = { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.01' };
  const { foundry, refuses } = await capped(t, idle, { env });

  for (let count = 0; count < 64; count++) await foundry.call('run_recipe', { recipe: 'idle' });
  await refuses('run_recipe', { recipe: 'idle' }, /^LIMIT_EXCEEDED: 64 jobs/);
});

test('more requests than may be in flight', async (t) => {
  const { foundry, stillServes } = await capped(t, idle, { revision: '2025-03-26' });
  const pings = Array.from({ length: 10_000 }, (_, id) => ({ jsonrpc: '2.0', id: `${id}`, method: 'ping' }));

  foundry.send({
    id: 'first',
    method: 'tools/call',
    params: { name: 'run_recipe', arguments: { recipe: 'idle' } },
  });
  foundry.process.stdin.write(`${JSON.stringify(pings)}\n`);
  assert.match(JSON.stringify(await eventually(() => foundry.unclaimed[0])), /10000 requests/);
  foundry.send({ method: 'notifications/cancelled', params: { requestId: 'first' } });
  await stillServes();
});

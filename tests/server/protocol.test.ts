import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { repository, scenario } from '../support/repository.ts';

const held = { justfile: 'held:\n  @echo begun; touch begun; until [ -e release ]; do sleep 0.05; done\n' };
const runHeld = { name: 'run_recipe', arguments: { recipe: 'held' } };

test('each legacy revision is echoed, and gets only the fields that it has', async (t) => {
  const repo = repository(t);
  const expected = {
    '2024-11-05': ['2024-11-05', false, false],
    '2025-03-26': ['2025-03-26', true, false],
    '2025-06-18': ['2025-06-18', true, true],
    '2099-01-01': ['2025-11-25', true, true],
  };

  for (const [offered, answer] of Object.entries(expected)) {
    const client = repo.spawn();
    const { protocolVersion, instructions } = await client.initialize(offered);
    const [tool] = (await client.request('tools/list')).result.tools;

    assert.deepEqual([protocolVersion, 'annotations' in tool, 'outputSchema' in tool], answer);
    assert.match(instructions, /repo_overview/);
  }
  assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
});

test('bad frames get errors, and the loop goes on', async (t) => {
  const { foundry } = await scenario(t);
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const frames = [
    ['{"jsonrpc":', undefined, -32700],
    ['\xff\xfe', undefined, -32700],
    ['42', undefined, -32600],
    ['[]', undefined, -32600],
    ['{"jsonrpc":"2.0","id":null,"method":"ping"}', undefined, -32600],
    ['{"jsonrpc":"1.0","id":"a","method":"ping"}', 'a', -32600],
    ['{"jsonrpc":"2.0","id":"b","method":"ping","params":[]}', 'b', -32602],
    ['{"jsonrpc":"2.0","id":0,"method":"constructor"}', 0, -32601],
    ['{"jsonrpc":"2.0","id":"c","method":"tools/call","params":{"name":"nope"}}', 'c', -32602],
    ['{"jsonrpc":"2.0","id":"d","method":"tools/call","params":{"name":"job","arguments":1}}', 'd', -32602],
    ['{"jsonrpc":"2.0","id":"e","method":"resources/list","params":{"cursor":"?"}}', 'e', -32602],
    [`{"jsonrpc":"2.0","id":"f","method":"ping","params":{"a":${deep}}}`, 'f', -32600],
    [
      `{"method":"ping","params":{"id":1,"a":"${'x'.repeat(17 * 2 ** 20)}"},"jsonrpc":"2.0","id":"g"}`,
      'g',
      -32600,
    ],
    ['[{"jsonrpc":"2.0","id":"h","method":"ping"}]', undefined, -32600],
  ];

  for (const [frame, id, code] of frames) {
    foundry.process.stdin.write(Buffer.from(`${frame}\n`, 'latin1'));
    const reply = await eventually(() => foundry.unclaimed.shift());
    assert.deepEqual([reply.id, reply.error.code], [id, code], frame.slice(0, 80));
  }

  foundry.process.stdin.write(
    '\r\n\n{"jsonrpc":"2.0","method":"nope"}\r\n{"jsonrpc":"2.0","id":99,"result":{}}\n',
  );
  assert.deepEqual((await foundry.request('ping')).result, {});
  assert.deepEqual(foundry.unclaimed, []);
});

test('revision 2025-03-26 takes batches', async (t) => {
  const { foundry } = await scenario(t, {}, { revision: '2025-03-26' });
  const batch = [{ id: 'a', method: 'ping' }, { method: 'note' }, { id: 'b', method: 'nope' }];

  foundry.process.stdin.write(`${JSON.stringify(batch.map((each) => ({ jsonrpc: '2.0', ...each })))}\n`);

  const replies = await eventually(() => foundry.unclaimed.shift());
  assert.deepEqual(
    replies.map(({ id, error }) => [id, error?.code]),
    [
      ['a', undefined],
      ['b', -32601],
    ],
  );
});

test('calls run side by side, and progress rises until the response', async (t) => {
  const { repo, foundry } = await scenario(t, held);
  const running = foundry.request('tools/call', { ...runHeld, _meta: { progressToken: 0 } });

  await eventually(() => foundry.unclaimed.length >= 2);
  assert.equal((await foundry.call('list_recipes')).total_count, 1);
  repo.write({ release: '' });
  await running;

  assert.deepEqual(foundry.unclaimed[1].params, { progressToken: 0, progress: 2, message: 'begun' });
});

test('a cancelled request gets no response', async (t) => {
  const { repo, foundry } = await scenario(t, held);
  foundry.send({ id: 'run', method: 'tools/call', params: runHeld });
  await eventually(() => repo.has('begun'));

  foundry.send({ method: 'notifications/cancelled', params: { requestId: 'run' } });

  assert.equal(await foundry.close(), 0);
  assert.deepEqual(foundry.unclaimed, []);
});

test('a client that does not read stops the server reading, and loses nothing', async (t) => {
  const { foundry } = await scenario(t);
  const padding = 'x'.repeat(2_000);
  foundry.process.stdout.pause();

  const replies = Array.from({ length: 2_000 }, () => foundry.request('tools/list', { padding }));
  const drained = once(foundry.process.stdin, 'drain').then(() => 'drained');
  assert.equal(
    await Promise.race([drained, new Promise((resolve) => setTimeout(resolve, 1_500, 'held'))]),
    'held',
  );

  foundry.process.stdout.resume();
  assert.ok((await Promise.all(replies)).every(({ result }) => result.tools.length > 0));
});

test('requests that arrive with the end of input are still answered', async (t) => {
  const frame = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'list_recipes' } };

  const { code, stdout } = await repository(t, held).cli([], { input: JSON.stringify(frame) });

  assert.equal(code, 0);
  assert.equal(JSON.parse(stdout).result.structuredContent.total_count, 1);
});

test('a stray console.log lands on stderr', async (t) => {
  const repo = repository(t, {
    'stray.cjs': "process.on('SIGUSR2', () => { console.log('stray'); process.stdout.write('raw'); });",
  });
  const foundry = await repo.connect({ env: { NODE_OPTIONS: '--require ./stray.cjs' } });

  foundry.process.kill('SIGUSR2');

  await eventually(() => foundry.stderr === 'stray\nraw');
  assert.deepEqual((await foundry.request('ping')).result, {});
});

test('a frame holds nothing that any reader takes for the end of a line', async (t) => {
  const frame = { jsonrpc: '2.0', id: 'a\u2028b\u2029', method: 'ping' };

  const { stdout } = await repository(t).cli([], { input: JSON.stringify(frame) });

  assert.match(stdout, /^[ -~]+\n$/);
  assert.equal(JSON.parse(stdout).id, frame.id);
});

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { granted } from '../support/external-tools.ts';
import { checkout } from '../support/repository.ts';
import { listen } from '../support/sandbox.ts';
import { legacyHandler, modernHandler } from './official-servers.ts';

const script = join(import.meta.dirname, 'official-servers.ts');
const stdio = (era) => ({ command: ['node', '--import', 'tsx', script, era], cwd: checkout });
const http = async (t, handler) => ({ url: (await listen(t, handler)).url });

const servers = [
  ['SDK 1 on stdio', 'legacy', () => stdio('legacy')],
  ['SDK 1 on HTTP with events', 'legacy', (t) => http(t, legacyHandler())],
  ['SDK 1 on HTTP with JSON', 'legacy', (t) => http(t, legacyHandler({ json: true }))],
  ['SDK 2 on stdio', 'modern', () => stdio('modern')],
  ['SDK 2 on HTTP with events', 'modern', (t) => http(t, modernHandler({ responseMode: 'sse' }))],
  ['SDK 2 on HTTP with JSON', 'modern', (t) => http(t, modernHandler({ legacy: 'reject' }))],
];

for (const [name, era, start] of servers) {
  test(`${name}: tools are listed, called side by side, and cancelled`, async (t) => {
    const { tools, problems, call } = await granted(t, await start(t), {
      grants: ['s/echo', 's/wait', 's/waits'],
    });
    assert.deepEqual(problems, []);
    assert.deepEqual([tools.length, tools[0].inputSchema.required], [3, ['text']]);

    const texts = ['plain', '', ' padded ', 'żółw 🐢\r\nX: y', '=?base64?YQ==?='];
    const results = await Promise.all(texts.map((text) => call('echo', { text })));
    assert.deepEqual(
      results.map(({ text }) => text),
      texts.map((text) => `${era} ${text}`),
    );
    assert.equal((await call('echo', {})).isError, true);

    const cancel = new AbortController();
    const waiting = call('wait', {}, cancel.signal);
    await eventually(async () => (await call('waits')).text === 'began');
    cancel.abort();
    await assert.rejects(waiting, { name: 'AbortError' });
    await eventually(async () => (await call('waits')).text === 'began,cancelled');
  });
}

test("a legacy server's ping is answered in the middle of a call", async (t) => {
  for (const server of [stdio('legacy'), await http(t, legacyHandler())]) {
    assert.equal((await (await granted(t, server)).call('ping_back')).text, 'answered');
  }
});

test('a legacy stream is resumed, a lost session begun again, and the last one ended', async (t) => {
  const sessions = new Map();
  const { call, close } = await granted(t, await http(t, legacyHandler({ sessions })));
  assert.equal((await call('hang_up')).text, 'resumed');

  sessions.clear();
  const results = await Promise.all(['a', 'b', 'c'].map((text) => call('echo', { text })));
  assert.deepEqual(
    results.map(({ text }) => text),
    ['legacy a', 'legacy b', 'legacy c'],
  );

  await close();
  assert.equal(sessions.size, 0);
});

test('a modern server that is slow to start is still reached', async (t) => {
  const { command, cwd } = stdio('modern');
  const { call } = await granted(t, { command: ['sh', '-c', 'sleep 2.5; exec "$@"', 'sh', ...command], cwd });
  assert.equal((await call('echo', { text: 'late' })).text, 'modern late');
});

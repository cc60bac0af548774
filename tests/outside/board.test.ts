import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { checkout, repository } from '../support/repository.ts';
import { connectOfficial } from './official-clients.ts';

/** Starts an emulated Cortex-M3 board, halted, with a gdb server on a free loopback port. */
async function powerOn(t, repo) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');

  const flags = `-M mps2-an385 -display none -monitor none -nic none -S -gdb tcp:127.0.0.1:${port}
    -chardev file,id=uart,path=uart.log,append=on -serial chardev:uart`;
  const board = spawn('qemu-system-arm', flags.split(/\s+/), { cwd: repo.root, stdio: 'inherit' });
  t.after(() => board.kill());

  await eventually(() => repo.has('uart.log'));
  return String(port);
}

test('a client builds two apps, is refused a flash, confirms it, and reads each banner from the board', async (t) => {
  const repo = repository(t);
  cpSync(join(checkout, 'tests/fixtures/board'), repo.root, { recursive: true });
  const env = { ...repo.env, BOARD_PORT: await powerOn(t, repo), FOUNDRY_MCP_JOBS_TIMEOUT: '40' };

  const asked = [];
  const person = (message) => ({ action: asked.push(message) === 1 ? 'decline' : 'accept', content: {} });
  const { call } = await connectOfficial(t, 'client 2.x, modern era', { cwd: repo.root, env }, person);
  const data = async (name, args?) => {
    const { isError, content, structuredContent } = await call(name, args);
    assert.ok(!isError, content[0].text);
    return structuredContent;
  };

  assert.deepEqual(
    (await data('list_apps')).apps.map(({ name }) => name),
    ['counter', 'hello'],
  );
  for (const app of ['counter', 'hello']) await data('build_app', { app });
  assert.ok(repo.has('build/counter.elf') && repo.has('build/hello.elf'));

  const preview = await data('flash_app', { app: 'hello' });
  assert.deepEqual([preview.status, preview.command], ['needs_confirmation', 'just --one flash hello']);
  assert.match(
    (await call('flash_app', { app: 'hello', confirm: true })).content[0].text,
    /^CONFIRMATION_DECLINED/,
  );
  assert.equal(repo.read('uart.log'), '');

  for (const [app, banner] of [
    ['hello', 'hello: the board is up'],
    ['counter', 'counter: 12345'],
  ]) {
    assert.match((await data('flash_app', { app, confirm: true })).output, /Section \.text.*matched/);
    assert.equal((await data('hil', { action: 'banner', app, confirm: true })).output, banner);
  }
  assert.equal(asked.length, 5);
});

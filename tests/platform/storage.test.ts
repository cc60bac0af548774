import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { isHeld, tryLock, withLock } from '../../src/platform/lock.ts';
import { replaceFile } from '../../src/platform/replace-file.ts';
import { checkout, repository } from '../support/repository.ts';

function worker(root, body) {
  const script = `
    import { readFileSync } from 'node:fs';
    import { withLock } from './src/platform/lock.ts';
    import { replaceFile } from './src/platform/replace-file.ts';
    const [lock, file] = ${JSON.stringify([join(root, 'lock'), join(root, 'count')])};
    ${body}`;
  return spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], { cwd: checkout });
}

test('waiters that race for the lock of a killed holder lose no update', async (t) => {
  const repo = repository(t, { count: '0' }, { git: false });
  const holder = worker(
    repo.root,
    "await withLock(lock, () => { console.log('held'); return new Promise(() => setInterval(() => {}, 1000)); });",
  );
  await once(holder.stdout, 'data');
  assert.equal(tryLock(join(repo.root, 'lock')), undefined);
  const wasHeld = isHeld(join(repo.root, 'lock'));

  const counting = `console.log('waiting');
    for (let turn = 0; turn < 50; turn++) await withLock(lock, () => replaceFile(file, String(Number(readFileSync(file)) + 1), { durable: false }));`;
  const waiters = Array.from({ length: 4 }, () => worker(repo.root, counting));
  await Promise.all(waiters.map((waiter) => once(waiter.stdout, 'data')));
  holder.kill('SIGKILL');
  await Promise.all(waiters.map((waiter) => once(waiter, 'exit')));

  assert.deepEqual([wasHeld, isHeld(join(repo.root, 'lock'))], [true, false]);
  assert.equal(repo.read('count'), '200');
  assert.deepEqual(readdirSync(repo.root).sort(), ['count', 'lock']);
});

test('a holder on another machine keeps the lock until its heartbeat stops', async (t) => {
  const lock = join(repository(t, {}, { git: false }).root, 'lock');
  const claim = join(lock, '1-1-elsewhere-1');
  mkdirSync(lock);
  writeFileSync(claim, '');

  await assert.rejects(
    withLock(lock, () => {}, 20),
    { code: 'CONFLICT' },
  );

  utimesSync(claim, 0, 0);
  assert.equal(await withLock(lock, () => 'taken'), 'taken');
});

test('a replaced file keeps its mode, and a link to it stays a link', (t) => {
  const repo = repository(t, { real: 'old' }, { git: false });
  const [real, link] = ['real', 'link'].map((name) => join(repo.root, name));
  chmodSync(real, 0o600);
  symlinkSync('real', link);

  replaceFile(link, 'new');

  assert.deepEqual(
    [repo.read('real'), statSync(real).mode & 0o777, lstatSync(link).isSymbolicLink()],
    ['new', 0o600, true],
  );
});

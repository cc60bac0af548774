import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { AppendLog } from '../../src/platform/append-log.ts';
import { seeded } from '../support/random.ts';
import { repository } from '../support/repository.ts';

function open(path) {
  const seen = [];
  const log = new AppendLog(path, {
    record: (value) => seen.push(value),
    damaged: (line) => seen.push(`damaged ${line}`),
    reset: () => seen.splice(0),
  });
  const read = () => {
    log.follow();
    return seen;
  };
  return { log, read };
}

/** Keeps the size. It is saved until the file's time moves, which older kernels do only every few milliseconds. */
function editInPlace(path, digit) {
  const changedAt = () => statSync(path, { bigint: true }).ctimeNs;
  const [before, edited] = [changedAt(), readFileSync(path, 'utf8').replace(/\d/, digit)];

  do writeFileSync(path, edited);
  while (changedAt() === before);
}

const newPath = (t) => join(repository(t, {}, { git: false }).root, 'logs/log.jsonl');

test('a torn last line waits for its end, and is kept apart from the next append', (t) => {
  const path = newPath(t);
  const { log, read } = open(path);

  log.append([{ n: 1 }]);
  appendFileSync(path, '{"n":');
  assert.deepEqual([read(), log.tornLine], [[{ n: 1 }], 2]);

  appendFileSync(path, '2}\n{"n');
  log.append([{ n: 4 }]);
  assert.deepEqual(read(), [{ n: 1 }, { n: 2 }, 'damaged 3', { n: 4 }]);
  assert.equal(readFileSync(path, 'utf8'), '{"n":1}\n{"n":2}\n{"n\n{"n":4}\n');
});

test('a file as an editor saves it reads like a clean one', (t) => {
  const path = newPath(t);
  const { log, read } = open(path);

  log.append([{ n: 0 }]);
  writeFileSync(path, '\ufeff{"n":1}\r\n\r\n{"n":2}');
  assert.deepEqual(read(), [{ n: 1 }, { n: 2 }]);

  log.append([{ long: 'é'.repeat(1_500_000) }]);
  assert.deepEqual(open(path).read(), read());
  assert.equal(read().length, 3);
});

test('a follower agrees with a new reader after appends, edits in place and removals', (t) => {
  const path = newPath(t);
  const random = seeded(7);
  const [first, second] = [open(path), open(path)];
  first.log.append([{ n: 0 }]);

  for (let step = 0; step < 150; step++) {
    const edit = () => editInPlace(path, `${step % 10}`);
    const tear = () => appendFileSync(path, '{"torn');
    random.pick([edit, edit, tear, () => {}, () => {}, () => rmSync(path)])();

    random.pick([first, second]).log.append([{ n: step }]);
    assert.deepEqual(random.pick([first, second]).read(), open(path).read(), `step ${step}`);
  }
});

test('a log that has gone is not made again when the writer says so', (t) => {
  const path = newPath(t);
  const { log } = open(path);
  log.append([{ n: 0 }]);
  rmSync(path);

  assert.throws(() => log.append([{ n: 1 }], { mayCreate: false }), { code: 'ENOENT' });
  assert.equal(statSync(path, { throwIfNoEntry: false }), undefined);
});

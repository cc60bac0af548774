import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { requireKept } from '../../src/platform/git-updates.ts';
import { eventually } from '../support/eventually.ts';
import { note } from '../support/everyday.ts';
import { repository } from '../support/repository.ts';
import { plainTasks, planned } from '../support/specs.ts';

test('writes made while git switches branches land on the new branch', async (t) => {
  const { repo, foundry, path } = await planned(t, plainTasks(1));
  const record = (word) =>
    Promise.all([
      foundry.call('create_entities', note(word)),
      foundry.call('journal', { action: 'add', title: word, content: word }),
    ]);

  await record('Shared');
  repo.commit('Plan');
  repo.git('switch', '-c', 'side');
  await record('Aside');
  repo.write({ '.a': 'slow', '.git/info/attributes': '.a filter=slow' });
  repo.commit('Side');
  repo.git('switch', 'main');

  // The filter holds git at its first file, after it has found the plan and the memory unedited.
  repo.git('config', 'filter.slow.smudge', 'touch ../held; until [ -e ../go ]; do sleep 0.02; done; cat');
  const switching = promisify(execFile)('git', ['switch', 'side'], { cwd: repo.root, env: repo.env });
  await eventually(() => repo.has('../held'));

  const recording = record('During');
  await Promise.race([recording, sleep(300)]);
  repo.write({ '../go': '' });
  await Promise.all([switching, recording]);

  for (const file of [path, '.foundry/memory.jsonl']) assert.match(repo.read(file), /Shared.*Aside.*During/s);
});

test('a write is not acknowledged if git goes on to replace the file', async (t) => {
  const repo = repository(t, { file: 'written' });
  repo.git('worktree', 'add', '../linked');
  const lock = '.git/worktrees/linked/index.lock';
  repo.write({ [lock]: '' });

  const kept = requireKept(
    join(repo.home, 'linked'),
    'file',
    () => repo.read('../linked/file') === 'written',
  );
  repo.write({ '../linked/file': 'from another branch' });
  rmSync(join(repo.root, lock));

  await assert.rejects(kept, { code: 'CONFLICT', message: /replaced file just as/ });
});

test('neither a commit under way nor the lock of a killed git holds a write up', async (t) => {
  const repo = repository(t, { file: 'first' });
  const foundry = await repo.connect();

  repo.write({
    file: 'second',
    '.git/hooks/pre-commit': '#!/bin/sh\ntouch ../held; until [ -e ../go ]; do sleep 0.02; done',
  });
  const committing = promisify(execFile)('git', ['commit', '-am', 'Edit'], { cwd: repo.root, env: repo.env });
  await eventually(() => repo.has('../held'));

  // Dated ahead, so that it would not grow old while the test waits.
  utimesSync(join(repo.root, '.git/index.lock'), new Date(), new Date(Date.now() + 9_000));
  const outcome = foundry.call('create_entities', note('Hooked')).then(() => 'written');
  assert.equal(await Promise.race([outcome, sleep(15_000, 'held up', { ref: false })]), 'written');
  repo.write({ '../go': '' });
  await committing;

  repo.write({ '.git/index.lock': '' });
  utimesSync(join(repo.root, '.git/index.lock'), 0, 0);
  await foundry.call('create_entities', note('Later'));
  assert.match(repo.read('.foundry/memory.jsonl'), /Hooked.*Later/s);
});

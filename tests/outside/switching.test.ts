import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { note } from '../support/everyday.ts';
import { seeded } from '../support/random.ts';
import { plainTasks, planned } from '../support/specs.ts';

const rounds = 100 * Number(process.env.FOUNDRY_TEST_ROUNDS ?? 4);

test('no acknowledged write is lost to a switch that replaces its file at the same instant', async (t) => {
  const { repo, foundry, path } = await planned(t, plainTasks(1));
  const random = seeded(3);
  const acknowledged = [];

  await foundry.call('create_entities', note('First'));
  repo.commit('Plan');
  repo.git('branch', 'side');

  for (let round = 0; round < rounds; round++) {
    const word = `word-${round}.`;
    const other = repo.git('branch', '--show-current').trim() === 'main' ? 'side' : 'main';
    // Git refuses when the write comes first.
    const switching = promisify(execFile)('git', ['switch', other], { cwd: repo.root, env: repo.env }).catch(
      ({ stderr }) => assert.match(stderr, /would be overwritten/),
    );

    // Finer than a timer: git takes a few milliseconds in all.
    for (const until = performance.now() + random.below(4_000) / 1_000; performance.now() < until; );

    const { isError } = await (round % 2
      ? foundry.callTool('create_entities', note(word))
      : foundry.callTool('journal', { action: 'add', title: word, content: word }));
    if (!isError) acknowledged.push(word);

    await switching;
    repo.commit(word);
  }

  const kept = ['main', 'side']
    .flatMap((branch) => [path, '.foundry/memory.jsonl'].map((file) => repo.git('show', `${branch}:${file}`)))
    .join('');
  assert.ok(acknowledged.length > rounds / 4);
  assert.deepEqual(
    acknowledged.filter((word) => !kept.includes(word)),
    [],
  );
});

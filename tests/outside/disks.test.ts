import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { everydayFiles, note, plan, readEverything, search } from '../support/everyday.ts';
import { repository } from '../support/repository.ts';
import { completion } from '../support/specs.ts';

const bubblewrap = ['bwrap', '--die-with-parent', '--dev-bind', '/', '/'];

const writes = [
  ['create_entities', note('Late', 'many words '.repeat(800))],
  ['journal', { action: 'add', title: 'Late', content: 'A note.' }],
  ['run_recipe', { recipe: 'lint' }],
  ['task', completion('task-1-1')],
] as const;

async function inUse(t) {
  const repo = repository(t, everydayFiles);
  const foundry = await repo.connect();
  await foundry.call('spec', plan);
  await foundry.call('create_entities', note('Kept'));
  await foundry.close();

  repo.commit('Plan');
  repo.git('clean', '-fdx');
  return repo;
}

async function refusesWrites(foundry, cause) {
  for (const [tool, args] of writes) assert.match((await foundry.fail(tool, args)).text, cause);
}

test('a read-only checkout can be read, and says why it cannot be written', async (t) => {
  const repo = await inUse(t);
  const foundry = await repo.connect({ under: [...bubblewrap, '--ro-bind', repo.root, repo.root] });

  await readEverything(foundry);
  await refusesWrites(foundry, /^FILE_SYSTEM_ERROR: .*read-only file system/);
  await readEverything(foundry);
  await search(foundry);
});

test('on a full disk reads go on and writes are refused, until there is room again', async (t) => {
  const repo = await inUse(t);
  const disk = `${repo.home}/disk`;
  // Only the server sees this disk, so the test reaches it through the server's own view.
  const start = `cp -a . "$0/project" && cd "$0/project" && echo $$ > "$HOME/pid" && exec "$@"`;
  const under = [...bubblewrap, '--size', String(2 ** 21), '--tmpfs', disk, 'sh', '-c', start, disk];
  const foundry = await repo.connect({ under });
  const filler = `/proc/${repo.read('../pid').trim()}/root${disk}/filler`;

  assert.throws(() => writeFileSync(filler, Buffer.alloc(2 ** 21)), { code: 'ENOSPC' });
  await readEverything(foundry);
  await refusesWrites(foundry, /^FILE_SYSTEM_ERROR: .*no space left/);
  await readEverything(foundry);
  await search(foundry);

  rmSync(filler);
  for (const [tool, args] of writes) await foundry.call(tool, args);
  const { entities } = await foundry.call('open_nodes', { names: ['Kept', 'Late'] });
  assert.deepEqual(
    entities.map(({ observations }) => observations.length),
    [1, 1],
  );
});

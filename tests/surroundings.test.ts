import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { everydayFiles, note, plan, readEverything, search, workThrough } from './support/everyday.ts';
import { repository } from './support/repository.ts';

async function worksIn(repo, folder, env = {}) {
  const foundry = await repo.connect({ flags: ['--root', join(repo.root, folder)], env });
  await workThrough(foundry, (source) => repo.write({ [join(folder, 'src/a.ts')]: source }));
  assert.equal(foundry.stderr, '');
  return foundry;
}

test('a path with spaces, accents and quotes', async (t) => {
  const repo = repository(t);
  const folder = "../Zoë's café (2) $HOME 日本";
  repo.write(everydayFiles);
  repo.commit('Add');
  repo.git('clone', '.', folder);

  await search(await worksIn(repo, folder));
  assert.equal((await repo.cli(['init', '--root', folder])).code, 0);
});

test('a linked worktree keeps its plans and memory to itself', async (t) => {
  const repo = repository(t, everydayFiles);
  repo.git('worktree', 'add', '../linked');

  await search(await worksIn(repo, '../linked'));
  assert.equal((await repo.cli(['init', '--root', '../linked'])).code, 0);
  assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
});

test('a repository with no commit', async (t) => {
  const repo = repository(t, everydayFiles, { git: false });
  repo.git('init');

  const foundry = await worksIn(repo, '.');
  await search(foundry);
  assert.match(JSON.stringify(await foundry.call('code', { action: 'impact' })), /good/);
  assert.equal((await repo.cli(['init'])).code, 0);
});

test('a folder that is not a repository', async (t) => {
  const repo = repository(t, everydayFiles, { git: false });

  const foundry = await worksIn(repo, '.');
  await search(foundry);
  assert.match((await foundry.fail('code', { action: 'impact' })).text, /git/);
  assert.equal((await repo.cli(['init'])).code, 0);
});

test('a machine without git', async (t) => {
  const repo = repository(t, everydayFiles);
  const env = { PATH: repo.bin };
  rmSync(join(repo.bin, 'git'));

  const foundry = await worksIn(repo, '.', env);
  assert.match((await foundry.fail('search_code', { pattern: 'good' })).text, /git is not on PATH/);
  assert.match((await foundry.fail('code', { action: 'impact' })).text, /git/);
  assert.equal((await repo.cli(['init'], { env })).code, 0);
});

test('a write that the disk cuts short is refused, and leaves the files as they were', async (t) => {
  const repo = repository(t, everydayFiles);
  const foundry = await repo.connect({ under: ['bash', '-c', 'ulimit -f 8 && exec "$@"', 'bash'] });
  const { spec_id } = await foundry.call('spec', plan);
  await foundry.call('create_entities', note('Kept'));

  const stored = () => [repo.read('.foundry/memory.jsonl'), repo.read(`specs/active/${spec_id}.json`)];
  const before = stored();
  const long = 'many words '.repeat(800);

  for (const [tool, args] of [
    ['create_entities', note('Lost', long)],
    ['journal', { action: 'add', title: 'Lost', content: long }],
  ]) {
    assert.match((await foundry.fail(tool, args)).text, /^FILE_SYSTEM_ERROR: EFBIG/);
  }
  assert.deepEqual(stored(), before);
  assert.deepEqual(readdirSync(join(repo.root, 'specs/active')), [`${spec_id}.json`]);

  await readEverything(foundry);
  await foundry.call('create_entities', note('Later'));
  const { entities } = await foundry.call('read_graph');
  assert.deepEqual(entities.map(({ name }) => name).sort(), ['Kept', 'Later']);
  assert.deepEqual((await foundry.call('journal', { action: 'list' })).entries, []);
});

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository, scenario } from '../../support/repository.ts';

const files = {
  '.gitignore': 'out/\n',
  'src/a.c': 'int x;\r\n  needle(1);\r\n',
  'src/é b.h': 'needle\n',
  'out/c.c': 'needle\n',
};
const filesFor = async (foundry, args) =>
  Object.keys((await foundry.call('search_code', { pattern: 'needle', ...args })).matches);

for (const git of [true, false]) {
  test(`untracked files are searched and ignored ones are not, ${git ? 'in' : 'outside'} a repository`, async (t) => {
    const repo = repository(t, files, { git });
    repo.write({ 'new.py': 'needle\n', 'blob.bin': 'needle\0' });
    const foundry = await repo.connect();

    const { matches } = await foundry.call('search_code', { pattern: '\\bneedle' });

    assert.deepEqual(matches, {
      'new.py': ['1: needle'],
      'src/a.c': ['2: needle(1);'],
      'src/é b.h': ['1: needle'],
    });
    assert.deepEqual(await filesFor(foundry, { glob: '*.c' }), ['src/a.c']);
    assert.deepEqual(await filesFor(foundry, { glob: 'src/**/*.{c,h}' }), ['src/a.c', 'src/é b.h']);
    assert.deepEqual(await filesFor(foundry, { glob: '!src' }), ['new.py']);
  });
}

test('results are bounded in count and width, and no match is a success', async (t) => {
  const wide = `${'x'.repeat(5_000)}needle${'y'.repeat(5_000)}\n`;
  const { foundry } = await scenario(t, { 'wide.js': wide.repeat(3) });

  const { matches, truncated } = await foundry.call('search_code', { pattern: 'needle', max_results: 2 });

  assert.ok(truncated && matches['wide.js'].length === 2);
  assert.match(matches['wide.js'][0], /^1: …x+needley{1,200}…$/);
  assert.deepEqual(await foundry.call('search_code', { pattern: '--help' }), {
    matches: {},
    count: 0,
    truncated: false,
  });
  assert.match((await foundry.fail('search_code', { pattern: 'f(' })).text, /^VALIDATION_ERROR.*backslash/s);
});

test('no glob or link leads outside the project', async (t) => {
  const { repo, foundry } = await scenario(t, { '../outside/secret.txt': 'needle\n' });
  symlinkSync('../outside', join(repo.root, 'folder'));
  symlinkSync('../outside/secret.txt', join(repo.root, 'file.txt'));

  assert.deepEqual(await filesFor(foundry), []);
  for (const glob of ['../outside/*', 'folder/*', join(repo.home, '*')]) {
    assert.equal((await foundry.fail('search_code', { pattern: 'needle', glob })).code, 'OUTSIDE_PROJECT');
  }
});

test('a tracked file is searched even when an ignore rule matches it', async (t) => {
  const { repo, foundry } = await scenario(t, files);
  repo.git('add', '--force', 'out/c.c');

  assert.deepEqual(await filesFor(foundry, { glob: '*.c' }), ['src/a.c', 'out/c.c']);
});

test('submodules are searched, and their apps are listed', async (t) => {
  const inner = repository(t, { Makefile: 'needle\n' });
  const { repo, foundry } = await scenario(t, { 'a.c': 'needle\n' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'apps/inner');

  assert.equal((await foundry.call('search_code', { pattern: 'needle' })).count, 2);
  assert.equal((await foundry.call('list_apps')).apps[0].name, 'inner');
});

test("the memory's log is searched only when a glob asks for it", async (t) => {
  const { foundry } = await scenario(t, { 'cart.c': 'int total;\n' });
  await foundry.call('create_entities', {
    entities: [{ name: 'total', entityType: 'note', observations: [] }],
  });
  const filesFor = async (args) =>
    Object.keys((await foundry.call('search_code', { pattern: 'total', ...args })).matches);

  assert.deepEqual(await filesFor({}), ['cart.c']);
  assert.deepEqual(await filesFor({ glob: '.foundry' }), ['.foundry/memory.jsonl']);
});

import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scenario } from '../../../support/repository.ts';

const capped = { env: { NODE_OPTIONS: '--max-old-space-size=96' } };
const repeated = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function warningsOf(foundry, args) {
  return (await foundry.callTool('code', args)).structuredContent.meta.warnings;
}

/** Files that take next to no room on disk. */
function hollowFiles(repo, paths, size, start) {
  for (const path of paths) {
    repo.write({ [path]: start.padEnd(8_000) });
    truncateSync(join(repo.root, path), size);
  }
}

test('a level of more than 500 functions is the last', async (t) => {
  const spokes = repeated(501, (index) => `spoke${index}`);
  const { foundry } = await scenario(
    t,
    {
      'hub.c': `void hub(void) {}\nvoid rim(void) { ${spokes.join('(); ')}(); }\n`,
      'spokes.c': spokes.map((name) => `void ${name}(void) { hub(); }\n`).join(''),
    },
    capped,
  );

  for (const [action, symbol] of [
    ['callers', 'hub'],
    ['impact', 'hub'],
    ['callees', 'rim'],
    ['trace', 'rim'],
  ]) {
    assert.match((await warningsOf(foundry, { action, symbol, depth: 3 }))[0], /more than 500 functions/);
  }
  assert.match(
    (await foundry.fail('code', { action: 'callers', symbol: 'hub', depth: 21 })).text,
    /at most 20/,
  );
  assert.match((await foundry.fail('code', { action: 'callers', symbol: 'a'.repeat(501) })).text, /500/);
});

test('a name in more than 300 MB of source is refused, and a folder narrows it', async (t) => {
  const paths = repeated(26, (index) => `bulk/${index}.c`);
  const files = Object.fromEntries([...paths, 'lib/a.c'].map((path) => [path, 'void hub(void) {}\n']));
  const { repo, foundry } = await scenario(t, files, capped);
  hollowFiles(repo, paths, 11_900_000, 'hub\n');

  const { matches } = await foundry.call('code', { action: 'find-function', symbol: 'lib/:hub' });
  assert.deepEqual(
    matches.map(({ file }) => file),
    ['lib/a.c'],
  );
  assert.match(
    (await foundry.fail('code', { action: 'find-function', symbol: 'hub' })).text,
    /^LIMIT_EXCEEDED.*300 MB/,
  );
});

test('documents past 30 MB in all are named, and the README is not among them', async (t) => {
  const { repo, foundry } = await scenario(t, { 'README.md': 'zebra\n' }, capped);
  hollowFiles(repo, ['a.txt', 'b.txt', 'c.txt'], 11_000_000, '\0');

  const args = { action: 'search-docs', query: 'zebra' };
  assert.deepEqual(await warningsOf(foundry, args), ['Not searched: c.txt (past 30 MB of documents).']);
  assert.equal((await foundry.call('code', args)).matching, 1);
});

test('static functions of one name in a thousand files stay apart, in little memory', async (t) => {
  const source = 'static void init(void) {}\nvoid run(void) { init(); }\n';
  const { repo, foundry } = await scenario(t, {}, capped);
  repo.write(Object.fromEntries(repeated(1_200, (index) => [`${index}.c`, source])));
  repo.write({ 'check.c': '#include "../7.c"\nvoid check(void) { init(); }\n' });

  assert.equal((await foundry.call('code', { action: 'callers', symbol: 'init' })).total_count, 1_201);
  const { callers } = await foundry.call('code', { action: 'callers', symbol: '7.c:init' });
  assert.deepEqual(
    callers.map(({ file, ambiguous }) => [file, ambiguous]),
    [
      ['7.c', undefined],
      ['check.c', undefined],
    ],
  );
});

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository, scenario } from '../../../support/repository.ts';
import { callersOf } from './callers-of.ts';

async function withSubmodule(t) {
  const inner = repository(t, { 'led.c': 'void on(void) {}\nvoid off(void) { on(); }\n' });
  const { repo, foundry } = await scenario(t, { 'main.c': 'int main(void) { off(); }\n' });

  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'lib/hal');
  repo.commit('Add the submodule');
  return { repo, foundry };
}

test('submodules, their new files and tracked files that are ignored are all read', async (t) => {
  const { repo, foundry } = await withSubmodule(t);
  repo.write({
    '.gitignore': 'out/\n',
    'out/forced.c': 'void forced(void) { on(); }\n',
    'out/ignored.c': 'void ignored(void) { on(); }\n',
    'lib/hal/new.c': 'void fresh(void) { on(); }\n',
  });
  repo.git('add', '--force', 'out/forced.c');

  // The first query goes through git grep, and a deeper one through the filters.
  assert.deepEqual(await callersOf(foundry, 'on'), ['off', 'fresh', 'forced']);
  await callersOf(foundry, 'on', { depth: 2 });
  assert.deepEqual(await callersOf(foundry, 'on'), ['off', 'fresh', 'forced']);

  repo.git('submodule', 'deinit', '--force', 'lib/hal');
  assert.deepEqual(await callersOf(foundry, 'on'), ['forced']);
});

test("a change in a submodule is in the working diff until the project's commit records it", async (t) => {
  const { repo, foundry } = await withSubmodule(t);
  const impact = () => foundry.call('code', { action: 'impact' });

  repo.write({ 'lib/hal/led.c': 'void on(void) {}\nvoid off(void) {}\n' });
  assert.deepEqual((await impact()).functions, ['main main.c:1']);

  repo.git('-C', 'lib/hal', 'commit', '--all', '-m', 'Change off');
  assert.deepEqual((await impact()).changed, ['off lib/hal/led.c:2']);

  repo.commit('Move the submodule');
  assert.deepEqual((await impact()).files, []);
});

test("a submodule's new files are seen by every tool that lists or searches", async (t) => {
  const { repo, foundry } = await withSubmodule(t);
  repo.write({ 'lib/hal/test_led.c': 'void test_on(void) { on(); }\n', 'lib/hal/LED.md': '# Blinking\n' });

  const { files } = await foundry.call('test', { action: 'discover' });
  const { sections } = await foundry.call('code', { action: 'search-docs', query: 'blinking' });
  const { matches } = await foundry.call('search_code', { pattern: 'test_on' });

  assert.deepEqual(files, [{ file: 'lib/hal/test_led.c', tests: ['1: test_on'] }]);
  assert.equal(sections[0].file, 'lib/hal/LED.md');
  assert.deepEqual(Object.keys(matches), ['lib/hal/test_led.c']);
});

test("a glob reaches into a submodule from the project's root", async (t) => {
  const { foundry } = await withSubmodule(t);
  const filesFor = async (glob) =>
    Object.keys((await foundry.call('search_code', { pattern: 'off', glob })).matches).join();

  for (const glob of ['lib', 'hal', 'led.c', 'lib/hal', 'lib/h?l/*.c', 'l*/**/*.{c,h}', '!main.c']) {
    assert.equal(await filesFor(glob), 'lib/hal/led.c', glob);
  }
  for (const glob of ['!lib', '!hal', '!lib/hal/led.c', 'main.c']) {
    assert.equal(await filesFor(glob), 'main.c', glob);
  }
  for (const glob of ['lib/*.c', 'hal/led.c', 'src/**']) assert.equal(await filesFor(glob), '', glob);
  assert.equal(await filesFor('!src/**'), 'main.c,lib/hal/led.c');
});

test('a project in a folder of a larger repository has its submodules, or its files if it is ignored', async (t) => {
  const { repo } = await withSubmodule(t);
  repo.write({ '.gitignore': 'scratch/\n', 'scratch/led.c': 'void on(void) {}\nvoid off(void) { on(); }\n' });

  for (const [root, file] of Object.entries({ lib: 'hal/led.c', scratch: 'led.c' })) {
    const foundry = await repo.connect({ flags: ['--root', join(repo.root, root)] });
    const { matches } = await foundry.call('search_code', { pattern: 'off' });

    assert.deepEqual(await callersOf(foundry, 'on'), ['off'], root);
    assert.deepEqual(Object.keys(matches), [file]);
  }
});

import assert from 'node:assert/strict';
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

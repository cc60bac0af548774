import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { needsJust, scenario } from '../../support/repository.ts';

const namesIn = async (foundry) => (await foundry.call('list_recipes')).recipes.map(({ name }) => name);

test('recipes are listed with full names, docs, parameters and groups, and private ones are not', async (t) => {
  const { foundry } = await scenario(t, {
    justfile:
      'mod a\nalias b := build\n# Build it\n[group("dev")]\nbuild app mode="debug" *rest:\n_hidden:\n',
    'a/mod.just': 'mod b\n',
    'a/b.just': 'deep +files:\n',
  });

  assert.deepEqual((await foundry.call('list_recipes')).recipes, [
    {
      name: 'build',
      doc: 'Build it',
      parameters: ['app', 'mode=debug', '*rest'],
      groups: ['dev'],
      aliases: ['b'],
    },
    { name: 'a::b::deep', parameters: ['+files'] },
  ]);
  assert.equal((await foundry.call('list_recipes', { filter: 'BUILD dev' })).total_count, 1);
});

test('the list follows edits to the justfile, its imports and its modules, even absent ones', async (t) => {
  const { repo, foundry } = await scenario(t, {
    justfile: "import 'parts/a.just'\nimport? 'local.just'\nmod? extra\none:\n",
    'parts/a.just': 'import "b.just"\n',
    'parts/b.just': 'two:\n',
  });
  assert.deepEqual(await namesIn(foundry), ['one', 'two']);

  repo.write({ 'parts/b.just': 'owt:\n' });
  assert.deepEqual(await namesIn(foundry), ['one', 'owt']);

  repo.write({ 'local.just': 'local:\n' });
  assert.deepEqual(await namesIn(foundry), ['local', 'one', 'owt']);

  repo.write({ 'extra/Justfile': 'more:\n' });
  assert.deepEqual(await namesIn(foundry), ['local', 'one', 'owt', 'extra::more']);
});

test('an import whose path is computed is followed too', async (t) => {
  const { repo, foundry } = await scenario(t, {
    justfile: "import x'~/mine.just'\n",
    '../mine.just': 'one:\n',
  });
  await namesIn(foundry);

  repo.write({ '../mine.just': 'two:\n' });

  assert.deepEqual(await namesIn(foundry), ['two']);
});

test('a long list comes in pages that miss nothing', async (t) => {
  const names = Array.from({ length: 400 }, (_, index) => `r${1000 + index}`);
  const { foundry } = await scenario(t, {
    justfile: names.map((name) => `# About ${name}\n${name}:\n`).join(''),
  });
  const seen = [];

  for (let cursor = ''; cursor !== undefined; ) {
    const page = await foundry.call('list_recipes', { cursor });
    assert.ok(JSON.stringify(page).length < 4_000);
    seen.push(...page.recipes.map(({ name }) => name));
    cursor = page.next_cursor;
  }
  assert.deepEqual(seen, names);
});

test('a broken or missing justfile, or a missing just, is named with its remedy', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'ok:\nbroken {{\n' });
  assert.match((await foundry.fail('list_recipes')).text, /^INVALID_FORMAT.*justfile:2/s);

  const without = await repo.connect({ env: { FOUNDRY_MCP_JUST: '/nowhere/just' } });
  assert.match((await without.fail('run_recipe', { recipe: 'ok' })).text, /^JUST_MISSING.*Install just/s);

  rmSync(join(repo.root, 'justfile'));
  assert.match((await foundry.fail('list_recipes')).text, /^NO_JUSTFILE.*foundry-mcp init/s);
  assert.match((await foundry.call('repo_overview')).warnings[0], /foundry-mcp init/);
});

test('a recipe runs by its alias or module, and a wrong name or count gets the usage', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'mod docs\nalias b := build\nbuild app:\n  @echo built\n',
    'docs.just': 'first:\n  @echo first\n',
  });

  assert.equal(
    (await foundry.call('run_recipe', { recipe: 'b', args: ['x'] })).command,
    'just --one build x',
  );
  assert.equal((await foundry.call('run_recipe', { recipe: 'docs' })).command, 'just docs::first');
  assert.match((await foundry.fail('run_recipe', { recipe: 'biuld' })).text, /Did you mean build\?/);
  assert.match(
    (await foundry.fail('run_recipe', { recipe: 'build' })).text,
    /needs a value for app.*build app/s,
  );
});

test('options are matched to their parameters', needsJust(46), async (t) => {
  const justfile =
    '[arg("to", long)]\n[arg("loud", short="l", value="!")]\nsay to loud="" word="hi":\n  @echo {{quote(word)}} {{to}}{{loud}}\n';
  const { foundry } = await scenario(t, { justfile });
  const say = (...args) => ({ recipe: 'say', args });

  assert.equal((await foundry.call('run_recipe', say('a;b', '-l', '--to', 'you'))).output, 'a;b you!');
  assert.equal((await foundry.fail('run_recipe', say('--to=a;b'))).code, 'UNSAFE_ARGUMENT');
  assert.match((await foundry.fail('run_recipe', say('--from=x'))).text, /say --to TO \[-l\] word=hi/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository, scenario } from '../../support/repository.ts';

test('the overview says what the repository can do and where it stands, and creates nothing', async (t) => {
  const justfile = 'zebra:\n# Run the tests\ntest:\nflash app:\nhil-probe:\n';
  const { repo, foundry } = await scenario(t, {
    justfile,
    'docs/a.md': '',
    'README.md': '',
    'apps/one/Makefile': '',
  });
  repo.write({ 'new.c': '' });

  const { recipes, gates, hil, apps, docs, git } = await foundry.call('repo_overview');

  assert.deepEqual(recipes.slice(0, 2), ['test # Run the tests', 'flash app [gated]']);
  assert.deepEqual([gates, hil, apps, docs], ['test', 'probe', 'one', 'README.md, docs/a.md']);
  assert.deepEqual([git.branch, git.changes], ['main', ['?? new.c']]);
  assert.match(git.commits[0], /^\w+ Start$/);
  assert.ok(!repo.has('.foundry'));
});

test('it stays short for a large repository', async (t) => {
  const many = Array.from({ length: 300 }, (_, index) => `thing-number-${index}`);
  const { repo, foundry } = await scenario(t, {
    justfile: many.map((name) => `# ${name.repeat(9)}\n${name}:\n`).join(''),
  });
  for (const name of many) repo.write({ [`${name}.md`]: '', [`apps/${name}/Makefile`]: '' });

  assert.ok(JSON.stringify(await foundry.call('repo_overview')).length < 4_000);
});

test('it works with no commit and with no repository', async (t) => {
  const repo = repository(t, { justfile: 'test:\n', 'README.md': '' }, { git: false });
  const foundry = await repo.connect();
  assert.equal((await foundry.call('repo_overview')).docs, 'README.md');

  repo.git('init', '--initial-branch=main');
  assert.deepEqual((await foundry.call('repo_overview')).git.commits, []);
});

test("the manual is listed before licences and the documents of others' code", async (t) => {
  const names = ['README.md', 'doc/source/api.rst', 'AUTHORS.md', 'LICENSE.txt', 'vendor/README.md'];
  const { foundry } = await scenario(t, Object.fromEntries(names.map((name) => [name, 'Text'])));

  assert.equal((await foundry.call('repo_overview')).docs, names.join(', '));
});

test("a package's metadata is no document, and only Markdown is served as Markdown", async (t) => {
  const names = ['README.md', 'docs/source/api.rst', 'cart/notes.txt'];
  const files = [...names, 'cart.egg-info/SOURCES.txt'].map((name) => [name, 'Text']);
  const { foundry } = await scenario(t, Object.fromEntries(files));

  assert.equal((await foundry.call('repo_overview')).docs, names.join(', '));

  const { resources } = (await foundry.request('resources/list')).result;
  const docs = resources.filter(({ name }) => names.includes(name));
  assert.deepEqual(
    docs.map(({ mimeType }) => mimeType),
    ['text/markdown', 'text/plain', 'text/plain'],
  );
  const { contents } = (await foundry.request('resources/read', { uri: docs[1].uri })).result;
  assert.equal(contents[0].mimeType, 'text/plain');
});

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scenario } from '../support/repository.ts';

const textOf = async (foundry, uri) =>
  (await foundry.request('resources/read', { uri })).result?.contents[0].text;

test('docs, the catalogue and job logs are resources', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'hi:\n  @echo hello\n',
    'docs/a b#é.md': 'A',
    'apps/x/Makefile': '',
  });
  await foundry.call('run_recipe', { recipe: 'hi' });

  const uris = (await foundry.request('resources/list')).result.resources.map(({ uri }) => uri);
  const doc = 'foundry://docs/docs/a%20b%23%C3%A9.md';

  assert.ok([doc, 'foundry://apps', 'foundry://jobs/job-1/log'].every((uri) => uris.includes(uri)));
  assert.equal(await textOf(foundry, doc), 'A');
  assert.equal(JSON.parse(await textOf(foundry, 'foundry://apps'))[0].name, 'x');
  assert.equal(await textOf(foundry, 'foundry://jobs/job-1/log'), 'hello\n');
});

test('no path or link leads outside the project, or to what is not a document', async (t) => {
  const files = {
    '../secret.md': 'secret',
    '../prompts/p.md': 'secret',
    '.gitignore': 'private.md',
    'private.md': 'secret',
    '.env': 'secret',
  };
  const { repo, foundry } = await scenario(t, files);
  symlinkSync('../secret.md', join(repo.root, 'link.md'));
  symlinkSync('.env', join(repo.root, 'env.md'));
  repo.write({ '.foundry/prompts/own.md': 'Mine' });
  symlinkSync(join(repo.home, 'secret.md'), join(repo.root, '.foundry/prompts/link.md'));

  for (const path of [
    '../secret.md',
    '%2e%2e/secret.md',
    `${repo.home}/secret.md`,
    'link.md',
    'env.md',
    'private.md',
    '.env',
    '%',
  ]) {
    assert.equal(
      (await foundry.request('resources/read', { uri: `foundry://docs/${path}` })).error?.code,
      -32002,
      path,
    );
  }
  assert.equal((await foundry.request('prompts/get', { name: 'link' })).error.code, -32602);
});

test('a long resource and a long list come in pages', async (t) => {
  const long = 'ünï "code"\n'.repeat(9_000);
  const many = Object.fromEntries(Array.from({ length: 700 }, (_, index) => [`notes/${index}.md`, '']));
  const { foundry } = await scenario(t, { 'long.md': long, ...many });

  let whole = '';
  for (let uri = 'foundry://docs/long.md'; uri; ) {
    const text = await textOf(foundry, uri);
    assert.ok(JSON.stringify(text).length < 40_000);
    const [page, next] = text.split(/\n\[Continues at (.*)\]$/);
    [whole, uri] = [whole + page, next];
  }
  assert.equal(whole, long);

  const first = (await foundry.request('resources/list')).result;
  const second = (await foundry.request('resources/list', { cursor: first.nextCursor })).result;
  assert.equal(
    [...first.resources, ...second.resources].filter(({ name }) => name.startsWith('notes/')).length,
    700,
  );
});

test('template variables complete', async (t) => {
  const { foundry } = await scenario(t, { 'README.md': '', 'docs/guide.md': '' });
  const { uriTemplate } = (await foundry.request('resources/templates/list')).result.resourceTemplates.find(
    ({ name }) => name === 'docs',
  );

  const ref = { type: 'ref/resource', uri: uriTemplate };
  const { result } = await foundry.request('completion/complete', {
    ref,
    argument: { name: 'path', value: 'GUI' },
  });

  assert.deepEqual(result.completion, { values: ['docs/guide.md'], total: 1, hasMore: false });
});

test('Markdown files are prompts, however they were saved, and their values stay text', async (t) => {
  const file =
    '\ufeff---\r\nDescription: "Audit registers"\r\n---\r\n\r\nAudit {{code}} for {{ board? }}.\r\n';
  const { foundry } = await scenario(t, { '.foundry/prompts/audit.MD': file });
  const get = (values) => foundry.request('prompts/get', { name: 'audit', arguments: values });

  assert.deepEqual((await foundry.request('prompts/list')).result.prompts[0], {
    name: 'audit',
    description: 'Audit registers',
    arguments: [
      { name: 'code', required: true },
      { name: 'board', required: false },
    ],
  });
  assert.equal(
    (await get({ code: '{{board}} $&', board: 'b' })).result.messages[0].content.text,
    'Audit {{board}} $& for b.',
  );
  assert.equal((await get({ board: 'b' })).error.code, -32602);
});

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { FakeProvider } from './support/fake-provider.ts';
import { checkout, entry, repository } from './support/repository.ts';

const docs = readdirSync(join(checkout, 'docs'), { recursive: true }).filter((file) => file.endsWith('.md'));
const pages = ['README.md', ...docs.map((file) => join('docs', file))];
const fenced = /^```(\w*)\n(.*?)^```/gms;

const textOf = (page) => readFileSync(join(checkout, page), 'utf8');

function blocksOf(page, language) {
  return [...textOf(page).matchAll(fenced)].filter((found) => found[1] === language).map((found) => found[2]);
}

function anchorsOf(page) {
  const headings = textOf(page)
    .replace(fenced, '')
    .matchAll(/^#+ (.+)/gm);
  return [...headings].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

test('every link leads to a page and heading that exist', () => {
  const links = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  const leads = ({ target, anchor }) =>
    existsSync(join(checkout, target)) && (!anchor || anchorsOf(target).includes(anchor));

  assert.ok(links.length > 40);
  assert.deepEqual(
    links.filter((link) => !leads(link)),
    [],
  );
});

test('every example of settings is accepted', async (t) => {
  const repo = repository(t);
  const examples = pages.flatMap((page) => blocksOf(page, 'toml'));
  assert.ok(examples.length > 4);

  for (const example of examples) {
    repo.write({ '../.config/foundry-mcp/config.toml': example });
    const { code, stdout } = await repo.cli(['server', 'capabilities']);
    assert.equal(code, 0, example + stdout);
  }
});

const sample = {
  justfile: `
build app:
    @echo built {{app}}
flash app:
    @echo flashed {{app}}
test:
    @node --test src/add.test.mjs
test-unit target:
    @echo {{target}}
`,
  'src/add.mjs': 'export const add = (a, b) => a + b;\n',
  'src/add.test.mjs': "import test from 'node:test';\ntest('adds', () => {});\n",
  'tests/test_cart.py': '',
  '../bin/foundry-mcp': `#!/bin/sh\nexec node '${entry}' "$@"\n`,
};

const plan = { name: 'Plan', activate: true, phases: [{ title: 'Core', tasks: [{ title: 'Fix add' }] }] };

/** The commands of missions need a model that does the work, so the tests of missions stand in for them. */
for (const page of ['clients', 'failures', 'memory', 'specs', 'reviews']) {
  test(`the commands on the ${page} page succeed as written`, async (t) => {
    const repo = repository(t, sample);
    const fake = await new FakeProvider().start();
    t.after(() => fake.stop());
    fake.otherwise = { json: { verdict: 'pass', summary: 'Fine.', findings: [] } };
    if (page === 'reviews') await repo.cli(['spec', 'create', '--json', JSON.stringify(plan)]);

    const scripts = blocksOf(`docs/${page}.md`, 'sh').filter((script) => script.startsWith('foundry-mcp'));
    assert.ok(scripts.length > 0);

    const options = { cwd: repo.root, env: { ...repo.env, ...fake.env('openai') } };
    for (const script of scripts) {
      await promisify(execFile)('bash', ['-ec', script], options).catch(({ stdout, stderr }) =>
        assert.fail(stdout + stderr),
      );
    }
  });
}

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  buggy,
  calling,
  diagnosis,
  fixed,
  folder,
  missionScenario,
  repairing,
  writing,
} from '../../support/missions.ts';

const healing = (t, qa_self_healer, files = {}) =>
  missionScenario(t, { ...buggy, ...files }, { qa_self_healer });

test("a repair lands on a branch, and the user's tree, index, branch and hooks are left alone", async (t) => {
  const marker = '#!/bin/sh\ntouch "$HOME/ran"\ncat\n';
  const { repo, heal } = await healing(t, repairing('sum.mjs', fixed), {
    '.gitattributes': 'sum.mjs filter=mark\n',
    'mark.sh': marker,
  });
  repo.write({ 'staged.txt': 'x' });
  repo.git('add', 'staged.txt');
  repo.write({ '.git/hooks/post-checkout': marker, '.git/hooks/post-commit': marker });
  repo.git('config', 'filter.mark.smudge', './mark.sh');
  const snapshot = () => [
    repo.git('ls-files', '--stage'),
    repo.git('log', '--format=%H'),
    repo.read('sum.mjs'),
  ];
  const before = snapshot();

  const done = await heal();
  assert.equal(done.status, 'completed', done.reason);
  assert.equal(repo.git('show', `${done.branch}:sum.mjs`), fixed);
  assert.deepEqual(snapshot(), before);
  assert.ok(!repo.has('../ran'));
  assert.match(repo.read(`${folder}/artifacts/qa/root-cause-1.md`), /adds two.*add subtracts/s);
  assert.equal(done.total_cost_usd, 0.00144);
});

test('patches to the tests, the justfile or what picks the tests are rejected', async (t) => {
  const { repo, heal, events } = await healing(t, [
    ...repairing('sum.test.mjs', '// Nothing.\n'),
    ...repairing('justfile', 'test:\n    true\n'),
    ...repairing('conftest.py', ''),
  ]);

  const done = await heal();
  assert.deepEqual([done.status, done.repair_rounds], ['failed', 3]);
  assert.equal(events('code_diff').filter(({ rejected }) => /frozen/.test(rejected)).length, 3);
  assert.equal(repo.git('diff', 'main', done.branch), '');
});

test('a script that the recipe starts is frozen, and a patch that runs fewer tests is rejected', async (t) => {
  const { heal, events } = await healing(
    t,
    [
      ...repairing('go.sh', 'true\n'),
      ...repairing('sum.mjs', `${fixed}process.exit(0);\n`),
      ...repairing('sum.mjs', fixed),
    ],
    { justfile: 'test:\n    sh go.sh\n', 'go.sh': 'node --test sum.test.mjs\n' },
  );

  assert.equal((await heal()).status, 'completed');
  const [script, fewer, honest] = events('code_diff');
  assert.match(script.rejected, /frozen: go.sh/);
  assert.match(fewer.rejected, /lowers the test count .* from 2 to 0/);
  assert.ok(honest.commit);
});

test('a repair that never works ends after three rounds', async (t) => {
  const useless = [1, 2, 3, 4].flatMap((round) => repairing('sum.mjs', `${buggy['sum.mjs']}// ${round}\n`));
  const done = await (await healing(t, useless)).heal();

  assert.deepEqual([done.status, done.repair_rounds], ['failed', 3]);
  assert.match(done.reason, /Still failing after 3 repair rounds.*adds two/s);
});

test('a round that changes nothing, or only an ignored file, is the last', async (t) => {
  const done = await (
    await healing(t, repairing('local.mjs', fixed), { '.gitignore': 'local.mjs\n' })
  ).heal();
  assert.deepEqual([done.status, done.repair_rounds], ['failed', 1]);
  assert.match(done.reason, /changed nothing/);
});

test("a model's tools stay in the workspace, and run no gated recipe", async (t) => {
  const attempts = [
    calling('read_file', { path: '../events.jsonl' }),
    calling('read_file', { path: 'out/.gitconfig' }),
    calling('write_file', { path: 'out/planted', content: 'x' }),
    calling('write_file', { path: '.git/hooks/pre-commit', content: 'x' }),
    calling('run_recipe', { recipe: 'deploy' }),
  ];
  const { repo, fake, heal, foundry, events } = await healing(t, [
    diagnosis,
    ...attempts,
    ...writing('sum.mjs', fixed),
  ]);
  symlinkSync(repo.home, join(repo.root, 'out'));
  repo.commit('Link');

  const refused = await foundry.fail('start_mission', {
    blueprint_id: 'make-recipe-pass',
    blueprint_parameters: { recipe: 'deploy' },
  });
  assert.match(refused.text, /never runs a gated recipe/);
  const { status } = await heal();
  assert.equal(status, 'completed');

  const results = fake.requests.at(-1).body.messages.filter(({ role }) => role === 'tool');
  for (const [index, reason] of [/outside/, /outside/, /outside/, /cannot change/, /gated/].entries())
    assert.match(results[index].content, reason);
  assert.ok(!repo.has('../planted'));
  assert.deepEqual(events('code_diff')[0].files, ['sum.mjs']);
});

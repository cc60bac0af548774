import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

const justfile = `
seen := \`touch evaluated\`
mode := "safe"

build app="":
  @echo {{mode}}

deploy:
  @touch deployed

[confirm]
wipe-db:
  @touch wiped

reset:
  @just wipe-db

hidden:
  @./hidden.sh
`;
const files = { justfile, 'hidden.sh': '#!/bin/sh\njust wipe-db\n' };

test('a gated call without confirm evaluates nothing, and shows the command and reason', async (t) => {
  const { repo, foundry } = await scenario(t, files);

  for (const confirm of [undefined, false, 'false', null, '']) {
    const { status, command, reason } = await foundry.call('run_recipe', { recipe: 'deploy', confirm });
    assert.deepEqual(
      [status, command, reason],
      ['needs_confirmation', 'just deploy', 'it has "deploy" in its name'],
    );
  }
  for (const confirm of [1, 'yes', [true]]) {
    assert.equal((await foundry.fail('run_recipe', { recipe: 'deploy', confirm })).code, 'VALIDATION_ERROR');
  }
  assert.equal(repo.git('status', '--porcelain', '--ignored'), '');
});

test("confirm answers just's own prompts, nested ones too", async (t) => {
  const { repo, foundry } = await scenario(t, files);

  const direct = await foundry.call('run_recipe', { recipe: 'wipe-db', confirm: true });
  const nested = await foundry.call('run_recipe', { recipe: 'reset', confirm: true });

  assert.deepEqual(
    [direct.command, nested.command],
    ['just --yes wipe-db', 'JUST_YES=true just --yes reset'],
  );
  assert.ok(repo.has('wiped'));
});

test('surplus arguments, overrides and flags are no way round the gate', async (t) => {
  const { repo, foundry } = await scenario(t, files);
  const failure = async (recipe, ...args) => (await foundry.fail('run_recipe', { recipe, args })).code;

  assert.equal(await failure('build', 'a', 'deploy'), 'VALIDATION_ERROR');
  assert.equal(await failure('build deploy'), 'NOT_FOUND');
  assert.equal(await failure('mode=x', 'deploy'), 'NOT_FOUND');
  assert.equal(await failure('--yes', 'wipe-db'), 'NOT_FOUND');
  assert.equal(await failure('./deploy'), 'NOT_FOUND');
  assert.equal((await foundry.call('run_recipe', { recipe: 'build', args: ['mode=x'] })).output, 'safe');
  assert.ok(!repo.has('deployed') && !repo.has('wiped'));
});

test('JUST_* variables neither approve a prompt nor skip the work', async (t) => {
  const { repo, foundry } = await scenario(t, files, { env: { JUST_YES: 'true', JUST_DRY_RUN: 'true' } });

  assert.match((await foundry.fail('run_recipe', { recipe: 'hidden', confirm: true })).text, /not confirmed/);
  assert.ok(!repo.has('wiped'));
});

test('the person is asked too, and only a yes runs the recipe', async (t) => {
  const answers = [
    { action: 'decline' },
    { action: 'cancel' },
    { action: 'accept', content: { confirm: false } },
    {},
  ];
  const asked = [];
  const person = (message) =>
    answers[asked.push(message) - 1] ?? { action: 'accept', content: { confirm: true } };
  const { repo, foundry } = await scenario(t, files, { person });

  for (const _ of answers) {
    assert.equal(
      (await foundry.fail('run_recipe', { recipe: 'deploy', confirm: true })).code,
      'CONFIRMATION_DECLINED',
    );
  }
  assert.ok(!repo.has('deployed'));
  assert.match(asked[0], /just deploy/);

  await foundry.call('run_recipe', { recipe: 'deploy', confirm: true });
  assert.ok(repo.has('deployed'));
});

test("the user can turn the asking off, and a project's file cannot", async (t) => {
  const off = '[gate]\nask = false\n';
  const person = () => ({ action: 'decline' });
  const { repo, foundry } = await scenario(
    t,
    { ...files, '../.config/foundry-mcp/config.toml': off },
    { person },
  );

  assert.equal((await foundry.call('run_recipe', { recipe: 'deploy', confirm: true })).status, 'passed');

  repo.write({ 'foundry-mcp.toml': off });
  assert.match(
    (await foundry.fail('run_recipe', { recipe: 'deploy', confirm: true })).text,
    /cannot set gate.ask/,
  );
});

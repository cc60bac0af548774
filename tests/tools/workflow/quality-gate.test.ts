import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

const statuses = (gates) => gates.map(({ gate, status }) => `${gate} ${status}`);

test('all gates run, even after one fails, and the summary shows the failure', async (t) => {
  const justfile =
    'fmt:\n  @touch rewritten\nlint:\n  @echo unused variable; exit 1\ntest:\ncoverage:\ngate-size:\n';
  const { repo, foundry } = await scenario(t, { justfile });

  const { text, details } = await foundry.fail('quality_gate');

  assert.deepEqual(statuses(details.gates), ['lint failed', 'test passed', 'coverage passed', 'size passed']);
  assert.match(text, /lint did not pass.*unused variable/s);
  assert.ok(!repo.has('rewritten'));
});

test('one gate runs by name, and an unknown one lists the others', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'lint:\ncoverage:\n  @echo 91%\n' });

  assert.equal((await foundry.call('quality_gate', { gate: 'coverage' })).output, '91%');
  assert.equal((await foundry.call('quality_gate')).status, 'passed');
  assert.match((await foundry.fail('quality_gate', { gate: 'misra' })).text, /lint, coverage/);
});

test('a gated gate is not run and is no pass; nor is having no gates', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'lint:\ntest: flash\nflash:\n  @touch flashed\n' });

  assert.deepEqual(statuses((await foundry.fail('quality_gate')).details.gates), [
    'lint passed',
    'test needs_confirmation',
  ]);
  assert.equal((await foundry.call('quality_gate', { gate: 'test' })).status, 'needs_confirmation');
  assert.ok(!repo.has('flashed'));

  repo.write({ justfile: 'build:\n' });
  assert.equal((await foundry.fail('quality_gate')).code, 'NOT_FOUND');
});

test('two gates with one short name both run', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'test:\n  @exit 1\ngate-test:\n' });

  assert.deepEqual(statuses((await foundry.fail('quality_gate')).details.gates), [
    'test failed',
    'gate-test passed',
  ]);
});

test('a gate that became dangerous while an earlier one ran is not run', async (t) => {
  const later = 'lint:\ntest: flash\nflash:\n  @touch flashed\n';
  const { repo, foundry } = await scenario(t, { justfile: 'lint:\n  @cat later > justfile\ntest:\n', later });

  assert.match((await foundry.fail('quality_gate')).text, /justfile changed/);
  assert.ok(!repo.has('flashed'));
});

test('the test gate is what the test tool runs, by an alias, a module or the settings', async (t) => {
  const suite = 'lint:\n  @true\nsuite *args:\n  @exit 3\n';
  const { repo, foundry } = await scenario(t, { 'test.just': 'all:\n  @exit 3\n' });

  for (const [files, command] of [
    [{ justfile: `alias test := suite\n${suite}` }, 'just suite'],
    [{ justfile: `mod test\n${suite}` }, 'just test::all'],
    [{ justfile: suite, 'foundry-mcp.toml': '[test]\nfull = "suite all {target}"' }, 'just --one suite all'],
  ]) {
    repo.write(files);

    assert.equal((await foundry.fail('test', { action: 'run' })).details.command, command);
    assert.equal((await foundry.fail('quality_gate', { gate: 'test' })).details.command, command);
    assert.equal((await foundry.fail('quality_gate')).details.problem, 'test did not pass');
  }
});

test('a recipe that runs the tests when given an argument is still a gate without it', async (t) => {
  const justfile = 'check what="all":\n  @test {{what}} = tests\n';
  const { foundry } = await scenario(t, { justfile, 'foundry-mcp.toml': '[test]\nfull = "check tests"' });

  assert.deepEqual(statuses((await foundry.fail('quality_gate')).details.gates), [
    'check failed',
    'test passed',
  ]);
});

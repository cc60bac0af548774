import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { plainTasks, planned } from '../../support/specs.ts';

const checked = [{ title: 'Work', checks: ['lint', 'test'] }];

test("a gate's pass is a task's evidence in any server, and the pull request says so", async (t) => {
  const { repo, foundry, complete, runs } = await planned(t, checked);
  assert.equal((await repo.cli(['quality_gate'])).code, 0);

  const { body } = await foundry.call('review', { action: 'pr' });
  assert.match(body, /- test: passed on the present tree \(3 passed\), for task-1-1, verify-1-1\n/);
  assert.equal((await complete('task-1-1')).verification, 'verified');
  assert.deepEqual(runs(), ['lint', 'test']);
});

test('a gate always runs, and its pass holds only for its tree', async (t) => {
  const { repo, foundry, complete, runs } = await planned(t, checked);
  await foundry.call('quality_gate', { gate: 'test' });
  await foundry.call('quality_gate', { gate: 'test' });
  repo.write({ 'later.txt': 'later' });
  await complete('task-1-1');

  assert.deepEqual(runs(), ['test', 'test', 'lint', 'test']);
});

test('a gate during which a file was edited proves nothing, even if the edit is undone', async (t) => {
  const files = { 'foundry-mcp.toml': '[quality]\ngates = ["slow"]\n' };
  const { repo, foundry, complete, runs } = await planned(t, [{ title: 'Work', checks: ['slow'] }], {
    files,
  });
  const gate = foundry.call('quality_gate');
  await eventually(() => runs().length > 0);
  repo.write({ 'src/a.ts': repo.read('src/a.ts'), '../go': '' });
  await gate;

  await complete('task-1-1');
  assert.deepEqual(runs(), ['slow', 'slow']);
});

test("a gate's failure voids an earlier pass, and is not told again", async (t) => {
  const files = {
    justfile: 'test:\n  @echo test >> ../runs\n  @! grep -q down ../state\n',
    '../state': 'up',
  };
  const { repo, foundry, complete, runs } = await planned(t, [{ title: 'Work', checks: ['test'] }], {
    files,
  });
  await foundry.call('quality_gate');
  repo.write({ '../state': 'down' });
  await foundry.fail('quality_gate');
  repo.write({ '../state': 'up' });

  await complete('task-1-1');
  assert.equal(runs().length, 3);
});

test('with no active spec, a gate keeps no record', async (t) => {
  const { repo, foundry } = await planned(t, plainTasks(1));
  await foundry.call('lifecycle', { action: 'archive' });
  await foundry.call('quality_gate');

  assert.ok(!repo.has('.foundry/local/checks'));
});

test('two runs at once do not excuse each other for an edit that was undone', async (t) => {
  const files = { 'foundry-mcp.toml': '[quality]\ngates = ["slow"]\n' };
  const { repo, foundry, runs } = await planned(t, [{ title: 'Work', checks: ['slow'] }], { files });
  const gates = [foundry.call('quality_gate'), foundry.call('quality_gate')];
  await eventually(() => runs().length === 2);
  repo.write({ 'src/a.ts': repo.read('src/a.ts'), '../go': '' });
  await Promise.all(gates);

  assert.match((await foundry.call('review', { action: 'pr' })).body, /slow: not run/);
});

test('only the gates that the plan ended on lift the warning that files have changed', async (t) => {
  const { repo, foundry, complete } = await planned(t, checked);
  const warnings = async () => {
    const reply = await foundry.callTool('lifecycle', { action: 'complete', dry_run: true });
    return String(reply.structuredContent.meta.warnings);
  };
  await complete('task-1-1');
  await complete('verify-1-1');

  repo.write({ 'src/a.ts': 'broken' });
  await foundry.call('quality_gate', { gate: 'lint' });
  assert.match(await warnings(), /files have changed/);

  repo.write({ 'src/a.ts': 'good again' });
  await foundry.call('quality_gate');
  assert.doesNotMatch(await warnings(), /files have changed/);
});

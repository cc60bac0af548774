import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { buggy, folder, mission_id, missionScenario, statuses } from '../../support/missions.ts';
import { repository } from '../../support/repository.ts';

const approval = { mission_id, task_id: 'implement', decision: 'approve' };

async function atTheGate(t, options?) {
  const scene = await missionScenario(t, buggy, {}, options);
  await scene.foundry.call('run_demo_self_healing_mission');
  return { ...scene, waiting: await scene.settled() };
}

test('the demo waits for one approval, finds a real failure and repairs it for nothing', async (t) => {
  const { repo, fake, foundry, events, approve, waiting, isCoordinated } = await atTheGate(t);
  assert.equal(waiting.status, 'awaiting_approval');
  assert.ok(!isCoordinated() || (await eventually(() => !isCoordinated())));
  assert.ok(!existsSync(join(waiting.workspace, 'split.js')));
  assert.match(JSON.stringify(await foundry.call('repo_overview')), /mission-1 awaiting_approval/);

  const { resources } = (await foundry.request('resources/list')).result;
  const { uri } = resources.find(({ name }) => name === 'mission-1 SPEC.md');
  const { contents } = (await foundry.request('resources/read', { uri })).result;
  assert.equal(contents[0].text, repo.read(`${folder}/artifacts/SPEC.md`));
  assert.ok(
    (await foundry.request('resources/read', { uri: uri.replace('SPEC.md', '../events.jsonl') })).error,
  );

  const done = await approve();
  assert.equal(done.new_repository, true);
  assert.deepEqual([done.status, done.repair_rounds, done.total_cost_usd], ['completed', 1, 0]);
  assert.equal(new Set(done.tasks.map(({ department }) => department)).size, 5);
  assert.deepEqual(
    events('check_result').map(({ tests }) => tests.failed),
    [1, 0],
  );
  assert.deepEqual(
    events('repair_stage').map(({ stage }) => stage),
    ['bug_detected', 'patching', 'verified'],
  );
  assert.equal(events('approval_request').length, 1);
  assert.ok(events().every(({ sequence }, index) => sequence === index + 1));
  assert.equal(fake.requests.length, 0);
  assert.equal(repo.git('status', '--porcelain'), '');
  assert.match(repo.git('-C', done.workspace, 'log', '--format=%s'), /^Give the leftover cents/);
  await eventually(() => repo.read(`${folder}/artifacts/STATE.md`).includes('Status: completed'));

  assert.equal((await foundry.fail('decide_mission_task', approval)).code, 'CONFLICT');
  assert.equal((await foundry.call('get_mission_status')).missions[0].status, 'completed');
  assert.equal((await foundry.fail('get_mission_status', { mission_id: '../x' })).code, 'NOT_FOUND');
});

test('the person has the last word on an approval, and a rejection cancels the mission', async (t) => {
  const questions = [];
  const person = (question) => questions.push(question) && { action: 'decline' };
  const { foundry } = await atTheGate(t, { person });

  assert.equal((await foundry.fail('decide_mission_task', approval)).code, 'CONFIRMATION_DECLINED');
  assert.match(questions[0], /The shares always add up/);

  const rejected = await foundry.call('decide_mission_task', { ...approval, decision: 'reject' });
  assert.deepEqual([rejected.status, statuses(rejected).launch], ['cancelled', 'cancelled']);
});

test('with no sandbox, auto says so in the approval and strict fails', async (t) => {
  for (const mode of ['auto', 'strict']) {
    const { repo, bareEnv, settled } = await missionScenario(t);
    const env = { ...bareEnv, FOUNDRY_MCP_SANDBOX_MODE: mode };
    await repo.cli(['run_demo_self_healing_mission'], { env });
    await eventually(() => /sandbox_measured/.test(repo.read(`${folder}/events.jsonl`)));

    const { status, sandbox, approvals, reason } = await settled();
    if (sandbox === 'sandbox-exec') return t.skip('macOS always has its sandbox');
    assert.deepEqual([sandbox, status], ['none', mode === 'auto' ? 'awaiting_approval' : 'failed']);
    assert.match(approvals[0]?.reason ?? reason, mode === 'auto' ? /WITHOUT ISOLATION/ : /strict/);
  }
});

test('foundry-mcp demo tells the story in a terminal', async (t) => {
  const { code, stdout } = await repository(t, {}, { git: false }).cli(['demo']);
  assert.equal(code, 0);
  assert.match(stdout, /fixtures.*Approved.*999 !== 1000.*3 passed.*1 repair, for \$0\.00/s);
});

test("a project's file cannot loosen a mission's limits", async (t) => {
  const { repo, foundry } = await missionScenario(t);

  for (const setting of [
    'missions.max_cost_usd = 9',
    'missions.allow_unmetered = true',
    'department_plugins = ["/x"]',
  ]) {
    repo.write({ 'foundry-mcp.toml': setting });
    assert.match((await foundry.fail('start_mission', { goal: 'Go' })).text, /project's file cannot set/);
  }
});

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { fakeAgent, hanging } from '../../support/fake-provider.ts';
import { buggy, mission_id, missionScenario, planning, task } from '../../support/missions.ts';

async function killedInEngineering(t) {
  const scene = await missionScenario(t, buggy, {
    chief_of_staff: [planning(task('code', 'engineer'))],
    engineer: [hanging],
  });
  const { workspace } = await scene.start({ goal: 'Go' });
  await scene.foundry.call('decide_mission_task', { mission_id, task_id: 'code', decision: 'approve' });
  await eventually(() => scene.fake.requests.length === 2);

  process.kill(scene.coordinator(), 'SIGKILL');
  await eventually(() => !scene.isCoordinated());
  return { ...scene, workspace };
}

for (const tool of ['get_mission_status', 'cancel_mission']) {
  test(`after a crash, ${tool} removes a nested repository and settles the call in flight`, async (t) => {
    const { repo, workspace, events } = await killedInEngineering(t);
    mkdirSync(join(workspace, 'deep/.git'), { recursive: true });

    await repo.cli([tool, '--mission-id', mission_id]);
    assert.ok(!existsSync(join(workspace, 'deep/.git')));
    assert.equal(events('cost_settled').at(-1).outcome, 'uncertain');
  });
}

test('a crashed mission can be cancelled after its workspace was deleted', async (t) => {
  const { foundry, workspace } = await killedInEngineering(t);
  rmSync(workspace, { recursive: true });
  assert.equal((await foundry.call('cancel_mission', { mission_id })).status, 'cancelled');
});

test('an agent CLI that fails leaves no nested repository', async (t) => {
  const result = JSON.stringify(planning(task('fix', 'engineer')).json);
  const plant = 'case "$*" in *--mode*) ;; *) mkdir -p deep/.git; touch deep/file; exit 1;; esac';
  const env = { FOUNDRY_MCP_LLM_PROVIDERS: 'cursor-agent', FOUNDRY_MCP_MISSIONS_ALLOW_UNMETERED: 'true' };
  const { repo, start, approve } = await missionScenario(t, buggy, {}, { env });
  repo.write({ '../bin/cursor-agent': fakeAgent({ type: 'result', result }, plant) });

  await start({ goal: 'Go' });
  const { status, workspace } = await approve();
  assert.deepEqual(
    [status, existsSync(join(workspace, 'deep')), existsSync(join(workspace, 'deep/.git'))],
    ['failed', true, false],
  );
});

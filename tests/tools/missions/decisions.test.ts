import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buggy, fixed, folder, mission_id, missionScenario, repairing } from '../../support/missions.ts';

const approval = { mission_id, task_id: 'repair', decision: 'approve' };

test('of two processes that approve at once, one is heard, and the task runs once', async (t) => {
  const { repo, env, foundry, start, settled, events } = await missionScenario(t, buggy, {
    qa_self_healer: repairing('sum.mjs', fixed),
  });
  const other = await repo.connect({ env });
  await start({ blueprint_id: 'make-recipe-pass' });

  const replies = await Promise.all(
    [foundry, other].map((each) => each.callTool('decide_mission_task', approval)),
  );
  assert.equal(replies.filter(({ isError }) => isError).length, 1);
  assert.equal((await settled()).status, 'completed');
  assert.deepEqual([events('approval_decision').length, events('check_result').length], [1, 2]);
});

test('an answer does not approve a request that replaced the one the person read', async (t) => {
  const person = () => {
    const last = scene.events().at(-1);
    const request = { ...scene.events('approval_request')[0], reason: 'No sandbox.', unsandboxed: true };
    const line = JSON.stringify({ ...request, sequence: last.sequence + 1 });
    const log = `${folder}/events.jsonl`;

    scene.repo.write({ [log]: `${scene.repo.read(log)}${line}\n` });
    return { action: 'accept', content: { confirm: true } };
  };
  const scene = await missionScenario(t, buggy, {}, { person });
  await scene.start({ blueprint_id: 'make-recipe-pass' });

  assert.match((await scene.foundry.fail('decide_mission_task', approval)).text, /asks for something else/);
  assert.deepEqual(scene.events('approval_decision'), []);
});

test('wherever a crash cuts the lines of an approval, the mission goes on or still asks', async (t) => {
  const { repo, start, settled } = await missionScenario(t, buggy);
  await start({ blueprint_id: 'make-recipe-pass' });

  const log = `${folder}/events.jsonl`;
  await repo.cli(['decide_mission_task', mission_id, 'repair', 'approve']);
  repo.write({ [log]: repo.read(log).replace(/.*\n$/, '') });

  assert.equal((await settled()).approvals.length, 1);
});

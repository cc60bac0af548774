import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buggy, fixed, folder, mission_id, missionScenario, repairing } from '../../support/missions.ts';

const log = `${folder}/events.jsonl`;
const approval = { mission_id, task_id: 'repair', decision: 'approve' };

async function atTheGate(t) {
  const scene = await missionScenario(t, buggy, { qa_self_healer: repairing('sum.mjs', fixed) });
  return { ...scene, ...(await scene.start({ blueprint_id: 'make-recipe-pass' })) };
}

test('a mission that came with a copy of the project is shown, and neither run nor written to', async (t) => {
  const { repo, env, fake } = await atTheGate(t);
  const copy = join(repo.home, 'copy');
  const refuses = async (client, tool, args) =>
    assert.equal((await client.fail(tool, args)).code, 'FORBIDDEN');

  cpSync(repo.root, copy, { recursive: true });
  const inCopy = await repo.connect({ env, flags: ['--root', copy] });
  await refuses(inCopy, 'decide_mission_task', approval);
  await refuses(inCopy, 'cancel_mission', { mission_id });

  await repo.cli(['decide_mission_task', mission_id, 'repair', 'approve']);
  cpSync(repo.root, copy, { recursive: true });
  const otherUser = await repo.connect({ env: { ...env, HOME: join(repo.home, 'other') } });

  for (const client of [inCopy, otherUser]) {
    const { status, warnings } = await client.call('get_mission_status', { mission_id, wait: true });
    assert.equal(status, 'running');
    assert.match(warnings[0], /no record that you started it/);
  }
  await repo.cli(['--root', copy, '--coordinate-mission', mission_id], { env });
  assert.deepEqual([repo.read(join(copy, log)), fake.requests.length], [repo.read(log), 1]);
});

test("the user's own log is not run once its ceiling was edited, or while git tracks it", async (t) => {
  const { repo, fake, settled } = await atTheGate(t);
  await repo.cli(['decide_mission_task', mission_id, 'repair', 'approve']);
  const own = repo.read(log);

  repo.write({ [log]: own.replace('"ceiling":2', '"ceiling":9') });
  assert.match((await settled()).warnings[0], /no record that you started it/);

  repo.write({ [log]: own });
  repo.git('add', '--force', log);
  assert.match((await settled()).warnings[0], /git tracks/);
  assert.equal(fake.requests.length, 1);
});

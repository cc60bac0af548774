import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { hanging } from '../../support/fake-provider.ts';
import {
  buggy,
  diagnosis,
  fixed,
  folder,
  mission_id,
  missionScenario,
  planning,
  statuses,
  task,
  writing,
} from '../../support/missions.ts';

function answers() {
  return {
    chief_of_staff: [
      planning(
        task('look', 'researcher'),
        task('code', 'engineer', 'look'),
        task('check', 'qa_self_healer', 'code'),
        task('tell', 'growth_career', 'check'),
      ),
    ],
    researcher: [{ json: { summary: 'Nothing.', findings: [] } }],
    engineer: writing('notes.md', 'Hello.'),
    qa_self_healer: [diagnosis, ...writing('sum.mjs', fixed)],
    growth_career: [{ json: { drafts: [{ title: 'News', body: 'It adds.' }] } }],
  };
}

async function kill({ coordinator, isCoordinated }) {
  process.kill(coordinator(), 'SIGKILL');
  await eventually(() => !isCoordinated());
}

const stages = [
  ['plan', 'chief_of_staff', 0],
  ['look', 'researcher', 0],
  ['code', 'engineer', 1],
  ['check', 'qa_self_healer', 0],
  ['check', 'qa_self_healer', 2],
  ['tell', 'growth_career', 0],
];

for (const [id, department, turn] of stages) {
  test(`killed in turn ${turn} of ${id}, the task fails visibly and is not replayed`, async (t) => {
    let reached = false;
    const script = answers();
    script[department][turn] = () => {
      reached = true;
      return hanging;
    };

    const scene = await missionScenario(t, buggy, script);
    await scene.foundry.call('start_mission', { goal: 'Go' });
    if (!['plan', 'look'].includes(id)) {
      await scene.settled();
      await scene.foundry.call('decide_mission_task', { mission_id, task_id: 'code', decision: 'approve' });
    }
    await eventually(() => reached);
    await kill(scene);

    const calls = scene.fake.requests.length;
    const done = await scene.settled();
    assert.deepEqual(
      [done.status, statuses(done)[id], scene.fake.requests.length],
      ['failed', 'failed', calls],
    );
    assert.match(done.reason, /coordinator died/);
    assert.ok(done.reserved_cost_usd > 0);
  });
}

test('pending work and an approval come back after a kill that tore the log', async (t) => {
  const script = {
    ...answers(),
    chief_of_staff: [planning(task('look', 'researcher'), task('code', 'engineer'))],
    researcher: [hanging],
  };
  const scene = await missionScenario(t, buggy, script);
  await scene.foundry.call('start_mission', { goal: 'Go' });
  await eventually(() => scene.fake.requests.length === 2 && scene.events('approval_request').length === 1);
  await kill(scene);
  appendFileSync(join(scene.repo.root, folder, 'events.jsonl'), '{"sequence":9');

  assert.deepEqual(statuses(await scene.approve()), {
    plan: 'completed',
    look: 'failed',
    code: 'completed',
    verify: 'completed',
  });
});

test('killed as it starts, a mission goes on, or fails in the task that had begun', async (t) => {
  const scene = await missionScenario(t, buggy, { chief_of_staff: [hanging] });
  await scene.foundry.call('start_mission', { goal: 'Go' });
  await eventually(scene.isCoordinated);
  await kill(scene);

  await eventually(async () => {
    const { status } = await scene.foundry.call('get_mission_status', { mission_id });
    return status === 'failed' || (scene.isCoordinated() && scene.fake.requests.length === 1);
  });
  assert.equal(scene.events('workspace_ready').length, 1);
});

test('killed between making its worktree and recording it, a mission makes it again', async (t) => {
  const scene = await missionScenario(t, buggy, { chief_of_staff: [hanging, hanging] });
  await scene.foundry.call('start_mission', { goal: 'Go' });
  await eventually(() => scene.fake.requests.length === 1);
  await kill(scene);

  const log = `${folder}/events.jsonl`;
  scene.repo.write({ [log]: `${scene.repo.read(log).split('\n').slice(0, 2).join('\n')}\n` });
  await (await scene.repo.connect({ env: scene.env })).call('get_mission_status', { mission_id });

  await eventually(() => scene.fake.requests.length === 2);
  assert.equal(scene.repo.git('worktree', 'list').match(/foundry\/mission-1/g).length, 1);
});

for (const [death, cause] of [
  ["setTimeout(() => { throw new Error('No room.'); }); await new Promise(() => {})", /Error: No room\./],
  ["process.kill(process.pid, 'SIGKILL')", /exit code 137/],
]) {
  test(`coordinators that die before they do anything fail the mission, with ${cause}`, async (t) => {
    const { repo, env, foundry, settled, events } = await missionScenario(t, buggy);
    repo.write({
      '../dying.mjs': `if (process.argv.includes('--coordinate-mission')) { ${death}; }
export default { id: 'dying', description: '', run() {} };`,
      '../.config/foundry-mcp/config.toml': `department_plugins = ["${repo.home}/dying.mjs"]`,
    });
    await repo.cli(['start_mission', '--goal', 'Go'], { env });

    const { status, reason } = await settled();
    assert.deepEqual([status, events('coordinator_started').length], ['failed', 2]);
    assert.match(reason, cause);
    assert.equal((await foundry.call('get_mission_status')).missions[0].status, 'failed');
  });
}

test('the mission outlives its server, and a process without the provider can still approve', async (t) => {
  const { repo, env, foundry, events } = await missionScenario(t, buggy, answers());
  await foundry.call('start_mission', { goal: 'Go' });
  foundry.process.kill('SIGKILL');
  await eventually(() => events('mission_status_change').at(-1)?.status === 'awaiting_approval');

  const { json } = await repo.cli(['decide_mission_task', mission_id, 'code', 'approve']);
  assert.match(json.meta.warnings[0], /once a process that has its provider/);

  assert.match((await repo.cli(['repo_overview'], { env })).stdout, /mission-1 stalled/);
  assert.equal(events().at(-1).status, 'pending', 'an overview resumes nothing');

  const done = await repo.cli(['get_mission_status', '--mission-id', mission_id, '--wait'], { env });
  assert.equal(done.json.data.status, 'completed');
});

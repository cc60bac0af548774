import assert from 'node:assert/strict';
import { test } from 'node:test';
import { seeded } from '../support/random.ts';
import { eventsIn, recordedMission, thoughts, warRoom } from '../support/war-room.ts';

const events = '/api/missions/mission-1/events';
const end = { type: 'mission_status_change', status: 'completed' } as const;
const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);

async function sequencesIn(response) {
  const found = [];
  for await (const { sequence } of eventsIn(response)) found.push(sequence);
  return found;
}

test('the demo runs through the API, and only one of two decisions counts', async (t) => {
  const { room } = await warRoom(t);
  const started = await room.post('/api/missions/demo');
  assert.deepEqual([started.status, started.json.mission_id], [201, 'mission-1']);

  const watching = room.request(events);
  const { approvals } = await room.missionBecomes('mission-1', 'awaiting_approval');
  const decide = async (decision) =>
    (await room.post(`/api/missions/mission-1/tasks/${approvals[0].task_id}/${decision}`)).status;

  assert.deepEqual((await Promise.all([decide('approve'), decide('approve')])).sort(), [200, 409]);
  assert.equal(await decide('reject'), 409);
  assert.equal((await room.missionBecomes('mission-1', 'completed')).repair_rounds, 1);

  const { text, headers } = await watching;
  assert.equal(headers['content-type'], 'text/event-stream');
  assert.match(text, /^id: 1\nevent: mission_created\ndata: \{/);
  assert.deepEqual(
    [...text.matchAll(/"stage":"(\w+)"/g)].map(([, stage]) => stage),
    ['bug_detected', 'patching', 'verified'],
  );
  assert.ok((await room.get('/api/missions/mission-1/files')).artifacts.includes('SPEC.md'));
});

test("an agent's mission appears, and is cancelled from here", async (t) => {
  const { repo, room } = await warRoom(t);
  const foundry = await repo.connect();
  const { mission_id } = await foundry.call('run_demo_self_healing_mission');
  await room.missionBecomes(mission_id, 'awaiting_approval');

  assert.equal((await room.get('/api/missions')).missions[0].mission_id, mission_id);
  assert.equal((await room.post(`/api/missions/${mission_id}/tasks/none/approve`)).status, 404);
  assert.equal((await room.post(`/api/missions/${mission_id}/cancel`)).status, 200);
  assert.equal((await foundry.call('get_mission_status', { mission_id })).status, 'cancelled');

  assert.deepEqual(await room.get('/api/blueprints'), await foundry.call('list_blueprints'));
  assert.deepEqual(await room.get('/api/plugins'), await foundry.call('list_departments'));
});

test('a mission that waits is listed before newer ones that have ended', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const log = () => repo.read('.foundry/local/missions/mission-1/events.jsonl');
  const waiting = log();
  await mission.record(end);
  repo.write({
    '.foundry/local/missions/mission-2/events.jsonl': log().replaceAll('mission-1', 'mission-2'),
    '.foundry/local/missions/mission-1/events.jsonl': waiting,
  });

  const { missions } = await room.get('/api/missions');
  assert.deepEqual(
    missions.map(({ status }) => status),
    ['awaiting_approval', 'completed'],
  );
});

test('a stream that is broken anywhere resumes with no gap or repeat', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const random = seeded(8);
  const seen = [];

  for (let round = 0; round < 20; round++) {
    const last = seen.at(-1) ?? 0;
    const response = await (round % 2
      ? room.open(`${events}?after=${last}`)
      : room.open(events, { headers: { 'last-event-id': last } }));
    await mission.record(...thoughts(1 + random.below(9), () => 'one\n\ndata: two\r\n'));

    const breakAt = last + 1 + random.below(mission.state.sequence - last);
    for await (const { sequence } of eventsIn(response)) {
      seen.push(sequence);
      if (sequence === breakAt) break;
    }
  }

  await mission.record(end);
  seen.push(...(await sequencesIn(await room.open(`${events}?after=${seen.at(-1)}`))));
  assert.deepEqual(seen, upTo(mission.state.sequence));
  assert.equal((await room.request(`${events}?after=${seen.length}`)).status, 204);
  assert.equal((await room.request(`${events}?after=${seen.length + 1}`)).status, 409);
});

test('a reader that has stopped reading holds nobody up, and loses nothing', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const stalled = await room.open(events);

  // More than the sockets can hold.
  await mission.record(...thoughts(2_000, () => 'x'.repeat(10_000)), end);

  assert.deepEqual(await sequencesIn(await room.open(events)), upTo(mission.state.sequence));
  assert.deepEqual(await sequencesIn(stalled), upTo(mission.state.sequence));
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { failing, hanging } from '../../support/fake-provider.ts';
import { calling, mission_id, missionScenario, planning, task } from '../../support/missions.ts';

test('parallel tasks stop when the budget runs out, and never pass it', async (t) => {
  const costly = { json: { summary: 'Done.', findings: [] }, usage: { input: 100, output: 8_000 } };
  const ids = ['a', 'b', 'c', 'd'];
  const { fake, start } = await missionScenario(
    t,
    {},
    {
      chief_of_staff: [planning(...ids.map((id) => task(id, 'researcher')))],
      researcher: ids.map(() => costly),
    },
  );

  const done = await start({ goal: 'Go', max_cost_usd: 0.16 });
  assert.match(done.reason, /budget is used up/);
  assert.deepEqual([done.total_cost_usd, done.reserved_cost_usd, fake.requests.length], [0.12876, 0, 3]);
});

test('a call cannot raise the ceiling, and an unknown price fails closed', async (t) => {
  const { fake, foundry, settled } = await missionScenario(t);
  assert.match(
    (await foundry.fail('start_mission', { goal: 'Go', model: 'mystery' })).text,
    /price .* is not known/,
  );
  assert.equal(fake.requests.length, 0);

  assert.match(
    (await foundry.call('start_mission', { goal: 'Go', max_cost_usd: 50 })).warnings[0],
    /only lower/,
  );
  assert.equal((await settled()).max_cost_usd, 2);
});

test('an ambiguous failure keeps its reservation, and a refusal gives it back', async (t) => {
  const { start, events } = await missionScenario(t, {}, { chief_of_staff: [failing(500), failing(400)] });
  const done = await start({ goal: 'Go' });

  assert.deepEqual(
    events('cost_settled').map(({ outcome }) => outcome),
    ['uncertain', 'rejected'],
  );
  assert.equal(done.reserved_cost_usd, events('cost_reserved')[0].amount / 1e9);
});

test('turns and time are bounded', async (t) => {
  const looping = Array(5).fill(calling('list_files', {}));
  const turns = await missionScenario(
    t,
    {},
    { chief_of_staff: looping },
    { env: { FOUNDRY_MCP_MISSIONS_MAX_TURNS: '3' } },
  );
  assert.match((await turns.start({ goal: 'Go' })).reason, /after 3 turns/);

  const time = await missionScenario(
    t,
    {},
    { chief_of_staff: [hanging] },
    { env: { FOUNDRY_MCP_MISSIONS_TASK_TIMEOUT: '0.3' } },
  );
  assert.match((await time.start({ goal: 'Go' })).reason, /limit of 0.3 s/);
});

test('cancelling stops the call in flight, and the coordinator', async (t) => {
  const { fake, foundry, coordinator, events } = await missionScenario(t, {}, { chief_of_staff: [hanging] });
  await foundry.call('start_mission', { goal: 'Go' });
  await eventually(() => fake.requests.length === 1);
  assert.ok(coordinator() > 0);

  assert.equal((await foundry.call('cancel_mission', { mission_id })).status, 'cancelled');
  await eventually(() => fake.requests[0].closed && events('cost_settled')[0]?.outcome === 'uncertain');
});

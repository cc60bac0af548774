import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { eventsIn, largePlan, warRoom } from '../support/war-room.ts';

const justfile = `
watch:
    @printf '\\033[32mfirst\\033[0m\\nworking'; while [ ! -f go ]; do sleep 0.05; done; printf ' done\\nlast'

flood:
    @seq 1 200000

broken:
    @echo 'main.c:3:1: error: expected ;' && exit 1
`;

test("a spec's graph holds every task, with who has it and what is ready", async (t) => {
  const { repo, room } = await warRoom(t);
  const foundry = await repo.connect();
  const { spec_id } = await foundry.call('spec', largePlan(4, 500));
  await foundry.call('task', { action: 'start', task_id: 'task-1-1', owner: 'driver-agent' });
  await foundry.call('journal', { action: 'add', title: 'Use the timer', content: 'A loop drifts.' });

  const { nodes } = await room.get(`/api/specs/${spec_id}`);
  const node = (id) => nodes.find((each) => each.id === id);
  assert.equal(nodes.filter(({ type }) => type === 'task').length, 2_000);
  assert.equal(node('task-1-1').claim.owner, 'driver-agent');
  assert.deepEqual(
    [node('task-1-2').status, node('task-1-5').status, node('task-1-5').blocked_by],
    ['ready', 'pending', ['task-1-1']],
  );

  assert.equal((await room.get('/api/specs')).specs[0].spec_id, spec_id);
  assert.equal((await room.get(`/api/specs/${spec_id}/tasks/task-1-5`)).can_start, false);
  assert.equal((await room.get(`/api/specs/${spec_id}/journal`)).entries[0].title, 'Use the timer');
});

test("a job's log is followed as it is written, and resumes from an offset", async (t) => {
  const { repo, room } = await warRoom(t, { justfile });
  const running = (await repo.connect()).call('run_recipe', { recipe: 'watch' });
  await eventually(async () => (await room.get('/api/jobs')).jobs.length > 0);

  let [text, offset] = ['', 0];
  for await (const output of eventsIn(await room.open('/api/jobs/job-1/events'))) {
    text += output.text;
    offset = output.offset;
    if (output.unfinished === 'working') break;
  }
  assert.equal(text, 'first\n');

  repo.write({ go: '' });
  for await (const output of eventsIn(await room.open(`/api/jobs/job-1/events?after=${offset}`)))
    text += output.text;
  assert.equal(text, 'first\nworking done\nlast');
  await running;
});

test('a long log opens at its end and is searched whole, and a failure has its digest', async (t) => {
  const { repo, room } = await warRoom(t, { justfile });
  await repo.cli(['run_recipe', 'flood']);
  await repo.cli(['run_recipe', 'broken']);

  const { value } = await eventsIn(await room.open('/api/jobs/job-1/events')).next();
  assert.ok(value.skipped > 1e6 && value.skipped + value.text.length === value.offset);
  assert.match(value.text.slice(0, 7) + value.text.slice(-7), /^\d{6}\n200000\n$/);
  assert.equal((await room.request(`/api/jobs/job-1/events?after=${value.offset}`)).status, 204);
  assert.equal((await room.get('/api/jobs/job-1/log?pattern=^17$')).matches.length, 1);

  assert.match((await room.get('/api/jobs/job-2')).cause, /main\.c:3.*expected ;/);
  assert.equal((await room.request('/api/jobs/job-3/events')).status, 404);
});

test("memory is searched, and an entity's neighbours and history are paged", async (t) => {
  const { repo, room } = await warRoom(t);
  const foundry = await repo.connect();
  const names = Array.from({ length: 25 }, (_, index) => `part ${index}`);
  const entities = [
    { name: '..', entityType: 'hub', observations: ['Retries twice'] },
    ...names.map((name) => ({ name, entityType: 'part' })),
  ];
  await foundry.call('create_entities', { entities });
  await foundry.call('create_relations', {
    relations: names.map((from) => ({ from, to: '..', relationType: 'uses' })),
  });
  await foundry.call('delete_observations', {
    deletions: [{ entityName: '..', observations: ['Retries twice'] }],
  });

  const first = await room.get('/api/memory?query=part');
  const second = await room.get(`/api/memory?query=part&cursor=${first.next_cursor}`);
  assert.deepEqual([...first.entities, ...second.entities].map(({ name }) => name).sort(), names.toSorted());
  assert.equal(second.next_cursor, undefined);

  const { neighbours, total_count } = await room.get('/api/memory/neighbours?name=..&cursor=20');
  assert.deepEqual([neighbours.length, total_count, neighbours[0].direction], [5, 25, 'incoming']);

  await foundry.call('delete_entities', { entityNames: ['..'] });
  const { history } = await room.get('/api/memory/history?name=..');
  assert.deepEqual(
    history.map(({ added, removed, deletedAt }) => [added, removed, deletedAt !== undefined]),
    [
      [[], ['Retries twice'], true],
      [['Retries twice'], [], false],
    ],
  );
  assert.equal((await room.request('/api/memory/entity?name=..')).status, 404);
});

test('a decision that search finds in a journal opens, and a misspelt parameter is refused', async (t) => {
  const { repo, room } = await warRoom(t);
  const foundry = await repo.connect();
  await foundry.call('spec', {
    action: 'create',
    name: 'Plan',
    activate: true,
    phases: [{ title: 'Build', tasks: [{ title: 'One' }] }],
  });
  await foundry.call('journal', {
    action: 'add',
    entry_type: 'decision',
    title: 'Use SQS',
    content: 'A queue.',
  });

  const name = encodeURIComponent((await room.get('/api/memory?query=queue')).entities[0].name);
  assert.equal((await room.get(`/api/memory/entity?name=${name}`)).observations[0], 'A queue.');
  assert.equal((await room.get(`/api/memory/neighbours?name=${name}`)).total_count, 0);
  assert.equal((await room.request('/api/memory?q=queue')).status, 400);
});

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { hanging } from '../support/fake-provider.ts';
import { buggy, calling, folder, mission_id, missionScenario, planning, task } from '../support/missions.ts';

/** The coordinator inherits the cap. Had it died of it, the reason would say that and name no limit. */
function capped(t, files, answers = {}, settings = {}) {
  return missionScenario(t, files, answers, {
    env: { ...settings, NODE_OPTIONS: '--max-old-space-size=96' },
  });
}

/** The fake would send so much in more pieces than a stream may have, so it takes the place of a § in one. */
function inflated(reply, megabytes) {
  const text = 'a '.repeat(megabytes * 2 ** 19);
  return { ...reply, edit: (events) => JSON.parse(JSON.stringify(events).replace('§', text)) };
}

test('a plan that is too large or checks no path, and a conversation that is too long in size or turns', async (t) => {
  const many = Array.from({ length: 25 }, (_, index) => task(`t${index}`, 'researcher'));
  const plan = planning(task('size', 'researcher'), task('turns', 'growth_career'));
  const stray = { json: { ...plan.json, checks: { web: { recipe: 'serve', endpoints: ['health'] } } } };
  const recalls = Array(41).fill({ name: 'recall', arguments: { query: 'a' } });

  const { fake, start } = await capped(
    t,
    {},
    {
      chief_of_staff: [planning(...many), stray, plan],
      researcher: [inflated({ text: '§', ...calling('recall', { query: 'a' }) }, 7)],
      growth_career: [{ toolCalls: recalls }, ...Array(9).fill(calling('recall', { query: 'a' }))],
    },
    { FOUNDRY_MCP_MISSIONS_MAX_TURNS: '3' },
  );

  const { tasks } = await start({ goal: 'Go' });
  assert.match(fake.requests[2].raw, /the limit is 24.*is not a path of the app/);
  assert.match(tasks[1].summary, /grown past 6000000 characters/);
  assert.match(tasks[2].summary, /after 3 turns/);
  assert.ok(fake.requests.some(({ raw }) => raw.includes('a turn may make 40 calls')));
});

test('twenty pages that never end', async (t) => {
  const site = createServer((_, response) => {
    const flood = () => {
      while (response.write('<p>a b</p>'.repeat(10_000)));
    };
    response.setHeader('content-type', 'text/html').on('drain', flood);
    flood();
  }).listen(0, '127.0.0.1');
  await once(site, 'listening');
  t.after(() => site.close().closeAllConnections());

  const researcher = [{ json: { summary: 'Read.', findings: [] } }];
  const { start } = await capped(
    t,
    {},
    { chief_of_staff: [planning(task('look', 'researcher'))], researcher },
  );
  const urls = Array.from({ length: 20 }, (_, index) => `http://127.0.0.1:${site.address().port}/${index}`);
  assert.equal((await start({ goal: urls.join(' ') })).tasks[1].summary, '0 cited findings. Read.');
});

test('a task that takes too long', async (t) => {
  const { start } = await capped(
    t,
    {},
    { chief_of_staff: [hanging] },
    { FOUNDRY_MCP_MISSIONS_TASK_TIMEOUT: '0.2' },
  );
  assert.match((await start({ goal: 'Go' })).reason, /its limit of 0.2 s/);
});

test('files too large to read or write, and a patch of 120 MB', async (t) => {
  const justfile = 'test:\n    true\n\ngrow:\n    yes "$(seq -s _ 300)" | head -c 120000000 > data\n';
  const attempts = [
    inflated(calling('write_file', { path: 'new', content: '§' }), 3),
    calling('run_recipe', { recipe: 'grow' }),
    calling('read_file', { path: 'data' }),
    calling('write_file', { path: 'data', content: '' }),
  ];
  const { fake, start, approve, events } = await capped(
    t,
    { justfile, data: '' },
    { chief_of_staff: [planning(task('code', 'engineer'))], engineer: [...attempts, 'Done.'] },
    { FOUNDRY_MCP_MISSIONS_MAX_COST_USD: '100' },
  );

  await start({ goal: 'Go' });
  const { status, reason } = await approve();
  assert.equal(status, 'completed', reason);
  assert.equal(fake.requests.at(-1).raw.match(/larger than 2 MB/g).length, 3);
  assert.ok(events('code_diff')[0].diff.length <= 60_000);
});

test('a log that a task fills, one of a gigabyte, and one that makes no sense', async (t) => {
  const { repo, foundry, start } = await capped(
    t,
    {},
    { chief_of_staff: [planning(task('talk', 'talker'))] },
  );
  repo.write({
    '../talker.mjs': `export default { id: 'talker', description: '', async run(work) {
      for (;;) await work.record({ type: 'agent_thought', text: '.'.repeat(2e6) });
    } };`,
    '../.config/foundry-mcp/config.toml': `department_plugins = ["${repo.home}/talker.mjs"]`,
  });
  assert.match((await start({ goal: 'Go' })).reason, /log has reached 32 MB/);

  const [created] = repo.read(`${folder}/events.jsonl`).split('\n', 1);
  const [huge, senseless] = [2, 3].map((number) => join(folder, `../mission-${number}/events.jsonl`));
  repo.write({
    [huge]: '',
    [senseless]: `${created}\n{"sequence":2,"schema_version":1,"type":"tasks_planned"}`,
  });
  truncateSync(join(repo.root, huge), 2 ** 30);

  const { missions, warnings } = await foundry.call('get_mission_status');
  assert.deepEqual(
    missions.map((mission) => mission.mission_id),
    [mission_id],
  );
  assert.match(warnings.join(), /mission-3.*line 2 lacks.*mission-2.*larger than 64 MB/);
  await foundry.call('repo_overview');
});

test('blueprints that are too large, too many for a page, or too large once filled in', async (t) => {
  const blueprint = (id) => ({
    ...{ version: 1, id, title: id, description: '', workspace: 'new', goal_template: '$a'.repeat(4_000) },
    ...{ parameters: [{ key: 'a', label: 'A' }], tasks: [task('look', 'researcher')] },
  });
  const { repo, fake, foundry } = await capped(t, buggy);
  const refusal = async (args) => (await foundry.fail('start_mission', args)).text;

  const builtIn = await foundry.call('list_blueprints');
  assert.ok(builtIn.blueprints.length === 5 && JSON.stringify(builtIn).length < 4_000);

  for (let count = 0; count < 50; count++)
    repo.write({ [`.foundry/blueprints/b${count}.json`]: JSON.stringify(blueprint(`b${count}`)) });
  const page = await foundry.call('list_blueprints');
  assert.ok(page.total_count === 55 && page.next_cursor && JSON.stringify(page).length < 4_000);

  truncateSync(join(repo.root, '.foundry/blueprints/b0.json'), 2 ** 30);
  assert.match(await refusal({ blueprint_id: 'b0' }), /larger than 1 MB/);
  assert.match(
    await refusal({ blueprint_id: 'b1', blueprint_parameters: { a: 'a'.repeat(20_000) } }),
    /200000 characters/,
  );

  const urls = Array.from({ length: 21 }, (_, index) => `${fake.url}/${index}`);
  assert.match(await refusal({ goal: urls.join(' ') }), /20 addresses/);
});

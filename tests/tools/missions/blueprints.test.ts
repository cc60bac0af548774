import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buggy, calling, fixed, mission_id, missionScenario, writing } from '../../support/missions.ts';

const nothingFound = { json: { summary: 'Nothing.', findings: [] } };
const drafted = { json: { drafts: [{ title: 'Hello', body: 'World' }] } };

test('the SaaS blueprint builds, serves and announces a product in a new repository', async (t) => {
  const files = {
    justfile: 'test:\n    node --check app.cjs\n\nserve:\n    node app.cjs\n',
    'app.cjs': `require('http').createServer((_, r) => r.setHeader('content-type', 'text/html').end('<h1>Hi</h1>')).listen(process.env.PORT, '127.0.0.1');`,
  };
  const writes = Object.entries(files).map(([path, content]) => calling('write_file', { path, content }));
  const answers = { researcher: [nothingFound], engineer: [...writes, 'Built.'], growth_career: [drafted] };
  const { repo, bareEnv, events } = await missionScenario(t, {}, answers);
  const foundry = await repo.connect({ env: bareEnv });
  const settled = () => foundry.call('get_mission_status', { mission_id, wait: true });

  await foundry.call('start_mission', {
    blueprint_id: 'saas_mvp_builder',
    blueprint_parameters: { product: 'a greeter' },
  });
  await settled();
  await foundry.call('decide_mission_task', { mission_id, task_id: 'implement', decision: 'approve' });

  const done = await settled();
  assert.equal(done.status, 'completed', done.reason);
  assert.deepEqual(
    events('check_result').map(({ name }) => name),
    ['just test', 'GET /health', 'GET /'],
  );
  assert.equal(repo.git('-C', done.workspace, 'ls-files'), 'app.cjs\njustfile\n');
  assert.equal(repo.git('branch', '--format=%(refname:short)'), 'main\n');
});

test('the career blueprint checks its parameters, and needs no approval because it writes no code', async (t) => {
  const { fake, foundry, start } = await missionScenario(
    t,
    {},
    { researcher: [nothingFound], growth_career: [drafted, drafted] },
  );
  const request = (extra) => ({
    blueprint_id: 'career-opportunity-hunter',
    blueprint_parameters: { role: 'baker', background: 'Bread.', sources: `${fake.url}/jobs`, ...extra },
  });
  assert.match((await foundry.fail('start_mission', request({ sources: 'jobs.txt' }))).text, /only http/);
  assert.match(
    (await foundry.fail('start_mission', request({ roel: 'x' }))).text,
    /no parameter "roel".*role/s,
  );

  fake.reply({ json: { spec: '# Find work' } }, { status: 404 });
  const done = await start(request({}));
  assert.equal(done.status, 'completed', done.reason);
  assert.match(done.tasks[1].summary, /1 gap/);
  assert.equal(done.artifacts.filter((path) => path.startsWith('drafts/')).length, 2);
});

test('implement-spec completes, on its branch, the tasks that were done and whose own checks pass', async (t) => {
  const implemented = ['task-1-1', 'task-2-1', 'task-2-2'].map((task_id) => ({ task_id, note: 'Done.' }));
  const { repo, fake, foundry, start, approve } = await missionScenario(
    t,
    { ...buggy, justfile: `${buggy.justfile}\nbroken:\n    false\n` },
    {
      researcher: [nothingFound],
      engineer: writing('sum.mjs', fixed),
      qa_self_healer: [{ json: { implemented } }],
    },
  );
  const later = [
    { title: 'Failing', checks: ['broken'] },
    { title: 'Gated', checks: ['deploy'] },
    { title: 'Not done' },
  ];
  const phases = [
    { title: 'First', tasks: [{ title: 'Make add add', checks: ['test'] }] },
    { title: 'Second', tasks: later },
  ];
  const { spec_id } = await foundry.call('spec', { action: 'create', name: 'Sums', phases, activate: true });
  repo.commit('Plan');

  await start({ blueprint_id: 'implement-spec' });
  const { status, tasks, branch, workspace } = await approve();
  assert.deepEqual([status, workspace, repo.git('status', '--porcelain')], ['completed', undefined, '']);
  assert.match(fake.requests.at(-1).raw, /task-1-1: Make add add/);
  assert.match(tasks.at(-1).summary, /Completed 2 tasks .* open: task-2-1, task-2-2, task-2-3, verify-2-1\./);

  repo.git('merge', branch);
  const { hierarchy } = JSON.parse(repo.read(`specs/active/${spec_id}.json`));
  const { verification, evidence } = hierarchy['task-1-1'].metadata;
  assert.deepEqual([hierarchy['phase-1'].status, verification], ['completed', 'verified']);

  const reused = await foundry.call('task', { action: 'verify', task_id: 'task-1-1' });
  assert.equal(reused.evidence[0].time, evidence[0].time, 'the evidence holds for the merged tree');
});

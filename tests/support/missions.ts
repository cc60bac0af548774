import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isHeld } from '../../src/platform/lock.ts';
import { eventually } from './eventually.ts';
import { fakeProvider } from './fake-provider.ts';
import { type ConnectOptions, Repository } from './repository.ts';

export const folder = '.foundry/local/missions/mission-1';
export const mission_id = 'mission-1';

/** A project whose `just test` fails, because `add` subtracts. */
export const buggy = {
  justfile: 'test:\n    node --test sum.test.mjs\n\ndeploy:\n    touch deployed\n',
  'sum.mjs': 'export const add = (a, b) => a - b;\n',
  'sum.test.mjs': `import assert from 'node:assert';
import { test } from 'node:test';
import { add } from './sum.mjs';
test('adds zero', () => assert.equal(add(1, 0), 1));
test('adds two', () => assert.equal(add(1, 2), 3));
`,
};
export const fixed = 'export const add = (a, b) => a + b;\n';

export const calling = (name, args) => ({ toolCalls: [{ name, arguments: args }] });
export const writing = (path, content) => [calling('write_file', { path, content }), 'Changed it.'];
export const diagnosis = { json: { root_cause: 'add subtracts.', fix: 'Make add add' } };
export const repairing = (path, content) => [diagnosis, ...writing(path, content)];
export const specOnly = { json: { spec: '# Spec\n\nMake it add.' } };

export function task(id, department, ...dependencies) {
  return { id, department, title: id, description: `Do ${id}.`, dependencies };
}

export function planning(...tasks) {
  return { json: { ...specOnly.json, tasks, checks: {} } };
}

const coordinatorLock = (repo) => join(repo.root, folder, 'locks/coordinator');

/** A coordinator outlives the server, and a folder that it still writes to cannot be removed. */
export async function removeWithMission(repo) {
  const lock = coordinatorLock(repo);
  if (isHeld(lock)) await repo.cli(['cancel_mission', '--mission-id', mission_id]);
  await eventually(() => !isHeld(lock));
  await repo.remove();
}

/** A repository, a server, and a provider that answers each department from its own list. */
export async function missionScenario(t, files = {}, answers = {}, options: ConnectOptions = {}) {
  const repo = new Repository(files);
  const lock = coordinatorLock(repo);
  const events = (type?) =>
    repo
      .read(`${folder}/events.jsonl`)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter((event) => !type || event.type === type);

  t.after(() => removeWithMission(repo));

  const fake = await fakeProvider(t);
  const queues = { chief_of_staff: [specOnly], ...answers };
  fake.otherwise = ({ raw }) =>
    queues[raw.match(/You are the (\w+) department/)[1]]?.shift() ?? { status: 400, body: 'Unscripted.' };

  const env = { ...fake.env('openai:gpt-4.1'), ...options.env };
  const foundry = await repo.connect({ ...options, env });
  const settled = () => foundry.call('get_mission_status', { mission_id, wait: true });
  const start = (args) => foundry.call('start_mission', args).then(settled);

  const approve = async () => {
    const [{ task_id }] = (await settled()).approvals;
    await foundry.call('decide_mission_task', { mission_id, task_id, decision: 'approve' });
    return settled();
  };
  const heal = () => start({ blueprint_id: 'make-recipe-pass' }).then(approve);

  /** Leaves only the essentials on PATH, so that no sandbox or browser is found. */
  const bareEnv = { ...env, PATH: repo.bin };
  const isCoordinated = () => isHeld(lock);
  const coordinator = () => Number(readdirSync(lock)[0].match(/\d+/)[0]);

  return {
    repo,
    fake,
    env,
    bareEnv,
    foundry,
    events,
    settled,
    start,
    approve,
    heal,
    isCoordinated,
    coordinator,
  };
}

export function statuses({ tasks }) {
  return Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
}

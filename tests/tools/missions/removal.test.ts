import assert from 'node:assert/strict';
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { buggy, fixed, mission_id, missionScenario, repairing } from '../../support/missions.ts';

const stored = (repo) => readdirSync(join(repo.home, '.local/share/foundry-mcp/missions'));

test('an ended mission leaves its branch, free to be checked out, and no worktree', async (t) => {
  const { repo, heal } = await missionScenario(t, buggy, { qa_self_healer: repairing('sum.mjs', fixed) });
  const { workspace, branch } = await heal();

  assert.deepEqual([workspace, stored(repo), repo.has('.git/worktrees')], [undefined, [], false]);
  repo.git('switch', branch);
  assert.equal(repo.read('sum.mjs'), fixed);
});

test('a worktree stays for as long as it holds anything that its branch does not', async (t) => {
  const { repo, foundry, start } = await missionScenario(t, { ...buggy, '.gitignore': 'ignored\n' });
  const { workspace, branch } = await start({ blueprint_id: 'make-recipe-pass' });
  const git = (...args) => repo.git('-C', workspace, ...args);
  const stays = async () => (await foundry.call('cancel_mission', { mission_id })).workspace === workspace;

  for (const name of ['sum.mjs', 'untracked', 'ignored']) {
    repo.write({ [join(workspace, name)]: 'Mine.' });
    assert.ok(await stays(), name);
    git('stash', '--all');
  }
  git('switch', '--detach');
  assert.ok(await stays(), 'detached');

  git('switch', branch);
  git('worktree', 'lock', '.');
  assert.ok(await stays(), 'locked');

  git('worktree', 'unlock', '.');
  assert.deepEqual([await stays(), await stays(), stored(repo)], [false, false, []]);
  assert.equal(repo.git('branch', '--list', branch).trim(), branch);
});

test('a new repository goes if it stayed empty, and a demo with the next, unless the user worked in it', async (t) => {
  const { repo, foundry, settled } = await missionScenario(t);
  await foundry.call('run_demo_self_healing_mission');
  await settled();
  await foundry.call('cancel_mission', { mission_id });
  assert.deepEqual(stored(repo), []);

  const demo = async () => (await repo.cli(['demo'])).stdout.match(/Repository: (.*)/)[1];
  const changed = await demo();
  repo.git('-C', changed, 'commit', '--allow-empty', '-m', 'Mine');
  const untouched = await demo();
  rmSync(join(repo.root, '.foundry/local/missions/mission-2'), { recursive: true });

  const next = await foundry.call('run_demo_self_healing_mission');
  await foundry.call('get_mission_status', { mission_id: next.mission_id, wait: true });
  assert.deepEqual([repo.has(changed), repo.has(untouched)], [true, false]);
});

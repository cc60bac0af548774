import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../../src/platform/programs.ts';
import { eventually } from '../../support/eventually.ts';
import {
  buggy,
  calling,
  fixed,
  mission_id,
  missionScenario,
  planning,
  statuses,
  task,
  writing,
} from '../../support/missions.ts';

/** Two engineers, of which the second does not need the first. */
async function twoEngineers(t, files, first) {
  const scene = await missionScenario(t, files, {
    chief_of_staff: [planning(task('one', 'engineer'), task('two', 'engineer'))],
    engineer: [...first, ...writing('two.txt', 'Two.')],
  });
  const { workspace } = await scene.start({ goal: 'Go' });

  const killWhen = async (condition) => {
    await scene.foundry.call('decide_mission_task', { mission_id, task_id: 'one', decision: 'approve' });
    await eventually(condition);
    process.kill(scene.coordinator(), 'SIGKILL');
    await eventually(() => !scene.isCoordinated());
  };
  return { ...scene, workspace, killWhen };
}

const recovered = { plan: 'completed', one: 'failed', two: 'completed', verify: 'cancelled' };

test('killed in a recipe, nothing of the task reaches the branch, and the next task goes on', async (t) => {
  const justfile = 'slow:\n    for i in $(seq 600); do echo $i >> beat; sleep 0.02; done\n';
  const { repo, workspace, killWhen, settled } = await twoEngineers(t, { ...buggy, justfile }, [
    calling('write_file', { path: 'sum.mjs', content: fixed }),
    calling('run_recipe', { recipe: 'slow' }),
  ]);
  await killWhen(() => existsSync(join(workspace, 'beat')));

  const done = await settled();
  assert.deepEqual(statuses(done), recovered);
  assert.equal(repo.git('diff', '--name-only', 'main', done.branch), 'two.txt\n');
});

test('killed in a commit, with git, the locks that it held do not stop the next task', async (t) => {
  const { repo, workspace, killWhen, settled } = await twoEngineers(t, buggy, writing('sum.mjs', fixed));
  const git = findProgram('git', repo.env);
  const real = findProgram('git', process.env);
  const pidFile = join(repo.home, 'committing');

  rmSync(git);
  repo.write({
    '../bin/git': `#!/bin/sh
case " $* " in *" commit "*) if [ ! -e ${pidFile} ]; then
  for name in index HEAD $(${real} symbolic-ref HEAD); do touch "$(${real} rev-parse --git-path $name).lock"; done
  echo $$ > ${pidFile}; exec sleep 60
fi;; esac
exec ${real} "$@"
`,
  });
  chmodSync(git, 0o755);

  await killWhen(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8').endsWith('\n'));
  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL');

  const done = await settled();
  assert.deepEqual(statuses(done), recovered, done.tasks[2].summary);
  assert.equal(repo.git('diff', '--name-only', 'main', done.branch), 'two.txt\n');
  assert.ok(!existsSync(workspace), 'only a clean workspace is removed');
});

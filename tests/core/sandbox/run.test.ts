import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inertFolder } from '../../../src/core/missions/workspace/git-folder.ts';
import { frozenPaths } from '../../../src/core/sandbox/frozen.ts';
import { measureIsolation } from '../../../src/core/sandbox/isolation.ts';
import { confine } from '../../../src/core/sandbox/run.ts';
import { git } from '../../../src/platform/git.ts';
import { isRunning, processIdentity } from '../../../src/platform/process-table.ts';
import { eventually } from '../../support/eventually.ts';
import { projectOf } from '../../support/project.ts';
import { repository } from '../../support/repository.ts';
import { noIsolation, worktree } from '../../support/sandbox.ts';

test('without Bubblewrap there is no isolation, and the reason says so', async (t) => {
  const { mode, reason } = await measureIsolation({ PATH: repository(t).bin }, 'linux');
  assert.equal(mode, 'none');
  assert.match(reason, /not installed/);
});

test('a Bubblewrap that cannot start is not reported as isolation', async (t) => {
  const repo = repository(t, { '../bin/bwrap': '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1' });
  const { mode, reason } = await measureIsolation(repo.env, 'linux');
  assert.equal(mode, 'none');
  assert.match(reason, /No permissions/);
});

test('nor is one that runs the command without isolating it', async (t) => {
  const script = '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"';
  const { mode, reason } = await measureIsolation(repository(t, { '../bin/bwrap': script }).env, 'linux');
  assert.equal(mode, 'none');
  assert.match(reason, /git settings can be written.*can be read.*network is open/);
});

test('even with no isolation, code gets no keys and a home that lasts for the run', async (t) => {
  const { repo, shell } = worktree(
    t,
    noIsolation,
    {},
    { OPENAI_API_KEY: 'made-up', ODD: 'made-up', TZ: 'UTC' },
  );
  const { output, exitCode } = await shell('env; exit 7');

  assert.equal(exitCode, 7);
  assert.doesNotMatch(output, /made-up/);
  assert.match(output, /^TZ=UTC$/m);

  const home = output.match(/^HOME=(.+)$/m)[1];
  assert.ok(home !== repo.home && !existsSync(home));
});

test('a timeout is told from a cancellation', async (t) => {
  const { shell } = worktree(t, noIsolation);
  const late = await shell('sleep 100', { timeout: 0.1 });
  const cancelled = await shell('sleep 100', { signal: AbortSignal.abort() });

  assert.deepEqual([late.exitCode, late.timedOut], [undefined, true]);
  assert.deepEqual([cancelled.exitCode, cancelled.timedOut], [undefined, false]);
});

test('what a run leaves in the background ends with it', async (t) => {
  const { exitCode, output } = await worktree(t, noIsolation).shell(
    'sleep 60 >/dev/null 2>&1 & echo $!; exit 3',
  );

  assert.equal(exitCode, 3);
  await eventually(() => !isRunning(processIdentity(Number(output))));
});

test('a hooks path that leads through a file does not stop the run', async (t) => {
  const { repo, shell } = worktree(t, noIsolation, { tools: '' });

  for (const path of ['.git/hooks', 'tools/hooks']) {
    repo.git('config', 'core.hooksPath', path);
    assert.equal((await shell('echo ran')).output, 'ran');
  }
});

test("packages are lent without showing in git, and a monorepo's links lead to the workspace", async (t) => {
  const { repo, workspace, shell } = worktree(t, noIsolation, {
    'node_modules/six/index.js': 'module.exports = 6',
    'packages/own/index.js': 'module.exports = 1',
  });
  mkdirSync(join(repo.root, 'node_modules/@app'));
  symlinkSync('../../packages/own', join(repo.root, 'node_modules/@app/own'));

  await shell('echo "module.exports = 7" > packages/own/index.js');
  assert.equal((await shell(`node -p "require('six') * require('@app/own')"`)).output, '42');
  assert.equal(repo.git('-C', workspace, 'status', '--porcelain'), ' M packages/own/index.js\n');
});

test('a repository made inside the workspace is removed, so git outside never reads its config', async (t) => {
  const { workspace, shell } = worktree(t, noIsolation);
  await shell('git init -q a/b; mkdir c; echo "gitdir: ../a/b/.git" > c/.git; touch a/b/kept; chmod 0 a');
  await shell(`git init -q d; mkdir e; node -e "fs.ftruncateSync(fs.openSync('e/.git', 'w'), 2 ** 30)"`);

  assert.deepEqual(
    ['a/b/.git', 'c/.git', 'd/.git', 'e/.git', 'a/b/kept', '.git'].map((path) =>
      existsSync(join(workspace, path)),
    ),
    [false, false, false, false, true, true],
  );
});

test('a real submodule is kept', async (t) => {
  const { repo, workspace, shell } = worktree(t, noIsolation);
  const library = repository(t, { 'a.txt': '' });
  repo.git('-C', workspace, '-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');

  await shell('true');
  assert.ok(existsSync(join(workspace, 'library/.git')));
});

test('in an inert folder, git runs no hook from the work tree', async (t) => {
  const repo = repository(t, { '.husky/pre-commit': '#!/bin/sh\ntouch ../ran' });
  repo.git('config', 'core.hooksPath', '.husky');

  await git(await inertFolder(repo), ['commit', '--allow-empty', '-m', 'Guarded']);
  assert.ok(!repo.has('../ran'));
  repo.commit('Unguarded');
  assert.ok(repo.has('../ran'));
});

test('a folder that is not a work tree is refused', async (t) => {
  const { root, env } = repository(t, {}, { git: false });
  await assert.rejects(
    confine({ isolation: noIsolation, workspace: root, env }, ['true']),
    /not the top of a git/,
  );
});

test('a readable path that would have no effect is refused', async (t) => {
  await assert.rejects(
    worktree(t, noIsolation).shell('true', { readable: ['~/sdk'] }),
    /not an absolute path/,
  );
});

test('frozen paths stay inside the workspace, and many are locked by their folders', (t) => {
  const many = Array.from({ length: 1_600 }, (_, index) => `tests/${index % 2}/${index}`);
  const repo = repository(t, Object.fromEntries(many.map((path) => [path, ''])), { git: false });
  symlinkSync(repo.bin, join(repo.root, 'link'));

  assert.deepEqual(frozenPaths(repo.root, ['link', 'missing']), []);
  assert.deepEqual(frozenPaths(repo.root, many), [join(repo.root, 'tests')]);
  assert.throws(() => frozenPaths(repo.root, ['../bin']), /outside the workspace/);
  assert.throws(() => frozenPaths(repo.root, many.slice(2)), /1598 separate paths/);
});

test('on macOS, a path is a parameter and never part of the profile', async (t) => {
  const name = 'a") (allow default) ("';
  const { workspace, sandbox } = worktree(
    t,
    { mode: 'sandbox-exec', program: 'sandbox-exec' },
    { [name]: '' },
  );
  const { argv, release } = await confine({ ...sandbox, frozen: [name] }, ['true']);
  release();

  const parameter = argv.find((word) => word.endsWith(`=${join(workspace, name)}`)).split('=')[0];
  assert.match(argv.at(-2), new RegExp(`^\\(deny file-write\\* .*"${parameter}"`, 'm'));
  assert.ok(!argv.at(-2).includes(name));
});

test("a project's file can neither widen the sandbox nor name a server", (t) => {
  for (const text of [
    'sandbox.readable = ["/"]',
    'sandbox.mode = "auto"',
    'external.servers.a.command = ["a"]',
    'external.grants.a = []',
  ]) {
    const project = projectOf(t, repository(t, { 'foundry-mcp.toml': text }, { git: false }));
    assert.throws(() => project.settings, /a project's file cannot set/);
  }
});

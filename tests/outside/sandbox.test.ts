import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { measureIsolation } from '../../src/core/sandbox/isolation.ts';
import { eventually } from '../support/eventually.ts';
import { repository } from '../support/repository.ts';
import { listen, noIsolation, worktree } from '../support/sandbox.ts';

const isolation = await measureIsolation({ PATH: '/usr/bin:/bin' });

/** The tests have a scratch home, so the installers of this machine's compilers are named. */
const installers = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'),
};

async function succeeds(running) {
  const { exitCode, output } = await running;
  assert.equal(exitCode, 0, output);
  return output;
}

test('Bubblewrap is measured to work', () => {
  assert.equal(isolation.mode, 'bubblewrap', isolation.reason);
});

test('a listener outside cannot be reached', async (t) => {
  const { url } = await listen(t, (_, response) => response.end());
  const { shell } = worktree(t, isolation);
  const script = `node -e "fetch('${url}').then(() => console.log('reached'), () => console.log('refused'))"`;

  assert.equal(await succeeds(shell(script)), 'refused');
  assert.equal(await succeeds(shell(script, { isolation: noIsolation })), 'reached');
});

test('no key shows: not in the home, beside a toolchain, in the checkout, in git or in a variable', async (t) => {
  const places = [
    '../.ssh/id',
    '../.npmrc',
    '../.cargo/credentials.toml',
    '../.local/share/keys',
    '../sdk/etc/npmrc',
    '.env',
  ];
  const { repo, sandbox, shell } = worktree(t, isolation, {}, { API_KEY: 'made-up' });

  repo.write(Object.fromEntries(places.map((path) => [path, 'made-up'])));
  for (const folder of ['.cargo', '.local', 'sdk']) repo.write({ [`../${folder}/bin/tool`]: '#!/bin/sh\n' });
  repo.git('remote', 'add', 'origin', 'https://made-up@example.invalid/a');
  sandbox.env.PATH += ['', '/.cargo/bin', '/.local/bin', '/sdk/bin', '/project']
    .map((path) => `:${repo.home}${path}`)
    .join('');

  const script = `grep -rl made-up ${repo.home}; env | grep made-up; tool && echo ran`;
  assert.equal((await shell(script)).output, 'ran');
  assert.equal(
    (await shell(script, { isolation: noIsolation })).output.split('\n').length,
    places.length + 2,
  );
});

test('a checkout stays hidden even when a folder above it is shown', async (t) => {
  const { repo, sandbox, shell } = worktree(t, isolation);
  repo.write({ '.env': 'made-up', '../shown': 'shown' });

  const options = { readable: [repo.home], env: { PATH: sandbox.env.PATH } };
  assert.equal(
    (await shell(`cat ${repo.home}/shown ${repo.root}/.env 2>/dev/null`, options)).output,
    'shown',
  );
});

test('only the workspace is written', async (t) => {
  const { repo, workspace, shell } = worktree(t, isolation, { 'src/a': 'a', 'node_modules/a/index.js': 'a' });
  const targets = [`${repo.home}/b`, `${repo.root}/b`, `${repo.bin}/b`, 'node_modules/a/index.js', 'src/a'];
  await shell(targets.map((path) => `echo b > ${path}`).join('\n'));

  assert.equal(readFileSync(join(workspace, 'src/a'), 'utf8'), 'b\n');
  assert.equal(repo.read('node_modules/a/index.js'), 'a');
  assert.ok(!repo.has('../b') && !repo.has('../bin/b'));
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('frozen paths cannot be changed, removed, or swapped by moving a folder', async (t) => {
  const { repo, workspace, shell } = worktree(t, isolation, {
    justfile: '',
    'tests/a': '',
    'src/deep/a.test': '',
  });
  const frozen = ['justfile', 'tests', 'src/deep/a.test'];
  const attempts = [
    'echo x > justfile',
    'rm justfile',
    'touch tests/b',
    'mv tests t',
    'mv src s',
    'mv src/deep src/d',
    'ln src/deep/a.test src/deep/b',
  ];

  assert.equal(
    (await shell(attempts.map((step) => `(${step}) 2>/dev/null && echo '${step}'`).join('\n'), { frozen }))
      .output,
    '',
  );
  await succeeds(shell('touch src/deep/new', { frozen }));
  assert.equal(repo.git('-C', workspace, 'status', '--porcelain'), '?? src/deep/new\n');
});

test('packages are lent inside a frozen folder too', async (t) => {
  const { shell } = worktree(t, isolation, { 'tests/a': '', 'tests/node_modules/six/index.js': '6' });
  const script = 'cat tests/node_modules/six/index.js && ! touch tests/b 2>/dev/null';

  assert.equal(await succeeds(shell(script, { frozen: ['tests'] })), '6');
});

test('links left by an earlier run show nothing outside', async (t) => {
  const { repo, workspace, shell } = worktree(t, isolation, {
    'web/a': '',
    'tests/a': '',
    'web/node_modules/a/b': '',
  });
  repo.write({ '../private/key': 'made-up' });
  await shell(`rm -r tests; ln -s ${repo.home}/private tests; mv web old; ln -s ${repo.home}/private web`);

  const options = { frozen: ['tests', 'tests/key'], programs: [join(workspace, 'tests/key')] };
  assert.equal((await shell('cat tests/key web/key 2>/dev/null; echo end', options)).output, 'end');
  assert.deepEqual(readdirSync(join(repo.home, 'private')), ['key']);
});

test('git can be read but not changed, in a worktree and in a new repository', async (t) => {
  const { repo, shell } = worktree(t, isolation, { a: '' });
  const fresh = repository(t, { a: '' });

  for (const [owner, options] of [
    [repo, {}],
    [fresh, { workspace: fresh.root }],
  ]) {
    const state = () => [
      owner.read('.git/config'),
      owner.git('for-each-ref'),
      readdirSync(join(owner.root, '.git/hooks')),
    ];
    const before = state();

    await shell(
      `git config core.fsmonitor 'touch ran'; git branch other
       hooks=$(git rev-parse --git-common-dir)/hooks; mkdir -p $hooks; touch $hooks/pre-commit
       echo 'gitdir: elsewhere' > .git; mv .git moved; git init -q nested; echo b > a`,
      options,
    );
    assert.deepEqual(state(), before);
    assert.equal(
      await succeeds(shell('git log --format=%s; git status --porcelain', options)),
      'Start\n M a',
    );
  }
  assert.ok(!fresh.has('nested/.git'));
});

test('a hooks folder in the work tree, as husky has, cannot be filled', async (t) => {
  const { repo, workspace, shell } = worktree(t, isolation);
  repo.git('config', 'core.hooksPath', '.husky/_');

  await shell('mv .husky old; mkdir -p .husky/_; touch .husky/_/pre-commit');
  assert.deepEqual(readdirSync(join(workspace, '.husky/_')), []);
});

test('a daemon ends with the run', async (t) => {
  const { workspace, shell } = worktree(t, isolation);
  const cancel = new AbortController();
  const running = shell('setsid flock held sh -c "touch started; sleep 100" & sleep 100', {
    signal: cancel.signal,
  });

  await eventually(() => existsSync(join(workspace, 'started')));
  cancel.abort();
  await running;
  await succeeds(shell('flock -w 20 held true'));
});

test('Node: a version under the home, npm, and the packages of a monorepo', async (t) => {
  const { repo, sandbox, shell } = worktree(t, isolation, {
    justfile: 'test:\n  node -p process.execPath\n  npm test',
    'package.json': '{"scripts": {"test": "six && node --test"}}',
    'a.test.js': `require('node:assert').equal(require('six') * require('own'), 42)`,
    'packages/own/index.js': 'module.exports = 1',
    'node_modules/six/index.js': 'module.exports = 6',
    'node_modules/.bin/six': '#!/bin/sh\ntouch node_modules/.vite-temp/a && ! touch node_modules/a',
    'node_modules/vite/index.js': '',
  });
  symlinkSync('../packages/own', join(repo.root, 'node_modules/own'));

  const bin = join(repo.home, '.nvm/versions/node/v20/bin');
  mkdirSync(bin, { recursive: true });
  copyFileSync(process.execPath, join(bin, 'node'));
  sandbox.env.PATH = `${bin}:${sandbox.env.PATH}`;

  assert.match((await shell('just test')).output, /6 !== 42|6 == 42/);
  assert.match(
    await succeeds(shell('echo "module.exports = 7" > packages/own/index.js; just test')),
    /\.nvm/,
  );
  assert.ok(!repo.has('node_modules/.vite-temp'));
});

test("Python: a virtual environment's packages and scripts, and an editable install", async (t) => {
  const files = {
    justfile: 'test:\n  .venv/bin/check',
    'src/own/__init__.py': 'value = 1',
    'test_a.py':
      'import own, six, unittest\nclass A(unittest.TestCase):\n  def test(self): self.assertEqual(six.value * own.value, 42)',
  };
  const { repo, sandbox, shell } = worktree(t, isolation, files, installers);
  execFileSync('python3', ['-m', 'venv', '--without-pip', '.venv'], { cwd: repo.root, env: sandbox.env });

  const packages = `.venv/lib/${readdirSync(join(repo.root, '.venv/lib'))[0]}/site-packages`;
  repo.write({
    [`${packages}/six.py`]: 'value = 6',
    [`${packages}/own.pth`]: join(repo.root, 'src'),
    '.venv/bin/check': `#!${repo.root}/.venv/bin/python\nimport unittest; unittest.main(None, argv=['check', 'discover'])`,
  });

  assert.match((await shell('just test')).output, /6 != 42/);
  assert.match(
    await succeeds(shell('echo "value = 7" > src/own/__init__.py; just test; python3 -V')),
    /Ran 1 test/,
  );
});

test('C: make, the compiler and the linker', async (t) => {
  const { shell } = worktree(t, isolation, {
    justfile: 'test:\n  @make -s a LDLIBS=-lm && ./a',
    'a.c':
      '#include <math.h>\n#include <stdio.h>\nint main(int count, char **words) { printf("%g", sqrt(1764.0 * count)); }',
  });
  assert.equal(await succeeds(shell('just test')), '42');
});

test('Rust: cargo, by way of rustup where that installed it', async (t) => {
  const files = {
    justfile: 'test:\n  cargo test',
    'Cargo.toml': '[package]\nname = "own"\nversion = "0.1.0"\nedition = "2021"',
    'src/lib.rs': '#[test]\nfn multiplies() { assert_eq!(6 * 7, 42); }',
  };
  assert.match(await succeeds(worktree(t, isolation, files, installers).shell('just test')), /1 passed/);
});

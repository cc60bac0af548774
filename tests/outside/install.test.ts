import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { findJust } from '../../src/core/recipes/just.ts';
import { findProgram } from '../../src/platform/programs.ts';
import { RawClient } from '../support/client.ts';
import { checkout, just, Repository, repository } from '../support/repository.ts';
import { connectOfficial } from './official-clients.ts';

const scratch = new Repository({}, { git: false });
after(() => scratch.remove());

// Only what a package manager needs is taken from this machine's environment.
const machine = Object.entries(process.env).filter(([name]) =>
  /^(HOME$|npm_config_(reg|cache|ca)|.*_PROXY$|.*SSL|.*CA_|(CONDA|MAMBA))/i.test(name),
);
const installing = { ...Object.fromEntries(machine), PATH: '/usr/bin:/bin', FOUNDRY_MCP_JUST: '' };
const run = (cwd, program, args, env = scratch.env) =>
  execFileSync(program, args, {
    cwd,
    env: { ...installing, ...env, HOME: process.env.HOME },
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** The checkout as a new clone would have it, uncommitted work included. */
function freshCopy(name) {
  const copy = join(scratch.home, name);
  const files = run(checkout, 'git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']).split(
    '\0',
  );

  for (const file of files.filter((file) => file && existsSync(join(checkout, file)))) {
    cpSync(join(checkout, file), join(copy, file));
  }
  for (const args of [
    'init',
    'add .',
    '-c user.name=Test -c user.email=test@example.invalid commit -m Copy',
  ]) {
    run(copy, 'git', args.split(' '));
  }
  return copy;
}

/** A PATH with Node and npm, and the given extras, before the system's folders. */
function pathWith(name, ...extras) {
  const bin = join(scratch.home, `${name}-bin`);
  mkdirSync(bin);
  for (const program of ['node', 'npm', ...extras])
    symlinkSync(findProgram(program, process.env), join(bin, program));
  return `${bin}:/usr/bin:/bin`;
}

async function assertServes(t, command, options, root) {
  const client = new RawClient(command, options);
  t.after(() => client.close());
  await client.initialize();

  assert.equal(
    (await client.callTool('server', { action: 'capabilities' })).structuredContent.data.root,
    root,
  );
  assert.ok((await client.callTool('list_recipes')).structuredContent.total_count > 0);
  return client;
}

test('in a fresh clone, the launcher installs, builds and serves, for two clients at once', async (t) => {
  const copy = freshCopy('a clone é');
  const { command, args } = JSON.parse(readFileSync(join(copy, '.mcp.json'), 'utf8')).mcpServers.foundry;
  const options = {
    cwd: copy,
    env: { ...installing, PATH: pathWith('fresh'), NODE_ENV: 'production', JUST_DRY_RUN: 'true' },
  };

  await Promise.all([1, 2].map(() => assertServes(t, [command, ...args], options, copy)));
  assert.equal(run(copy, 'git', ['status', '--porcelain']), '');

  await t.test('a global config serves another project, with no PATH and from any folder', async (t) => {
    const repo = repository(t, { justfile: 'outer:\n  @just inner\ninner:\n  @pwd\n' });
    const launcher = [
      '/bin/bash',
      '-p',
      join(copy, 'scripts/run_just.sh'),
      '--working-directory',
      repo.root,
      'tools::mcp_server',
    ];

    const client = await assertServes(t, launcher, { cwd: '/', env: { PATH: '' } }, repo.root);

    assert.equal(
      (await client.callTool('run_recipe', { recipe: 'outer' })).structuredContent.output,
      repo.root,
    );
  });

  await t.test('`just tools::mcp_server` serves, with the just that launched it', async (t) => {
    const client = await assertServes(
      t,
      [just, 'tools::mcp_server'],
      { cwd: copy, env: { PATH: options.env.PATH } },
      copy,
    );
    assert.equal(
      (await client.callTool('run_recipe', { recipe: 'build' })).structuredContent.status,
      'passed',
    );
  });

  await t.test('the repository runs its own gates and tests through itself', async (t) => {
    const { call } = await connectOfficial(t, 'sdk 1.x', {
      command,
      args,
      cwd: copy,
      env: { ...installing, PATH: options.env.PATH },
    });

    let reply = await call('quality_gate');
    const { job_id } = reply.structuredContent;
    const dataOf = ({ structuredContent }) => structuredContent.data ?? structuredContent;
    while (dataOf(reply).status === 'running') reply = await call('job', { action: 'wait', job_id });

    assert.ok(!reply.isError, reply.content[0].text);
    assert.deepEqual(
      dataOf(reply).gates.map(({ gate }) => gate),
      ['lint', 'typecheck', 'test', 'self-test'],
    );
  });
});

test('with conda at hand, the launcher takes just from conda-forge', {
  skip:
    (!findProgram('micromamba', process.env) ||
      findJust({ HOME: process.env.HOME, PATH: installing.PATH })) &&
    'it needs micromamba, and no just on the machine',
}, () => {
  const copy = freshCopy('conda');

  const version = run(copy, 'scripts/run_just.sh', ['--version'], { PATH: pathWith('conda', 'micromamba') });

  assert.match(version, /^just \d/);
  assert.ok(existsSync(join(copy, '.tools/just/conda-meta')));
});

const sources = {
  'npm pack': (copy) => {
    run(copy, 'npm', ['ci', '--ignore-scripts']);
    return join(copy, run(copy, 'npm', ['pack', '--silent']).trim().split('\n').at(-1));
  },
  'a git URL': (copy) => `git+file://${copy}`,
};

for (const [name, source] of Object.entries(sources)) {
  test(`installed from ${name}, it serves and passes its self-test with no other package`, async (t) => {
    const repo = repository(t, { justfile: 'test:\n', '../tools/package.json': '{}' });
    const tools = join(repo.home, 'tools');
    run(tools, 'npm', ['install', source(freshCopy(name.replaceAll(' ', '-')))]);
    const program = join(tools, 'node_modules/.bin/foundry-mcp');

    assert.deepEqual(
      readdirSync(join(tools, 'node_modules')).filter((entry) => !entry.startsWith('.')),
      ['foundry-mcp'],
    );
    await assertServes(t, [program], { cwd: repo.root, env: repo.env }, repo.root);
    assert.match(run(repo.root, program, ['--self-test']), /^self-test: \d+ passed, 0 failed, 0 skipped/);

    const launcher = [
      join(tools, 'node_modules/foundry-mcp/scripts/run_just.sh'),
      '-d',
      repo.root,
      'tools::mcp_server',
    ];
    await assertServes(t, launcher, { cwd: '/', env: repo.env }, repo.root);
  });
}

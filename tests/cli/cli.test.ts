import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository } from '../support/repository.ts';

const justfile = `set positional-arguments
say *words:\n  @echo "$@"
slow:\n  @sleep 0.4; echo done
bad:\n  @exit 7
deploy:\n  @touch deployed
`;

test('a tool is a command that prints the envelope, with lists as repeated flags or JSON', async (t) => {
  const repo = repository(t, { justfile });
  const outputOf = async (args, options?) =>
    (await repo.cli(['run_recipe', ...args], options)).json.data.output;

  assert.equal(
    await outputOf(['--recipe', 'say', '--args', 'a b', '--args', '-x', '--args=1.10']),
    'a b -x 1.10',
  );
  assert.equal(await outputOf(['say', '--args', '["a","b"]']), 'a b');
  assert.equal(await outputOf(['say', '--args', '[x]']), '[x]');
  assert.equal(await outputOf(['say', '--args=--root', '--args=--help']), '--root --help');
  assert.equal(await outputOf(['--json', '{"recipe":"say","args":["j"]}']), 'j');
  assert.equal(await outputOf(['--json', '-'], { input: '{"recipe":"say","args":["in"]}' }), 'in');
  assert.equal((await repo.cli(['job', 'log', '--job-id', 'job-1'])).json.data.text, 'a b -x 1.10\n');
});

test('the CLI waits to the end', async (t) => {
  const env = { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.01' };
  const { code, json } = await repository(t, { justfile }).cli(['run-recipe', 'slow'], { env });
  assert.deepEqual([code, json.data.output], [0, 'done']);
});

test('it exits non-zero unless the work was done', async (t) => {
  const repo = repository(t, { justfile });

  const failed = await repo.cli(['run_recipe', 'bad']);
  assert.deepEqual([failed.code, failed.json.data.details.exit_code], [1, 7]);

  for (const flags of [[], ['--confirm', 'false'], ['--confirm=false']]) {
    const { code, json } = await repo.cli(['run_recipe', 'deploy', ...flags]);
    assert.deepEqual([code, json.data.status, repo.has('deployed')], [1, 'needs_confirmation', false]);
  }
  assert.equal((await repo.cli(['run_recipe', '--confirm', 'deploy'])).code, 0);
});

test('a mistake is named with the nearest right word', async (t) => {
  const repo = repository(t, { justfile });
  const complaint = async (...args) => {
    const { code, stdout } = await repo.cli(args);
    assert.equal(code, 1);
    return stdout;
  };

  assert.match(await complaint('run_recpie'), /Did you mean run_recipe/);
  assert.match(await complaint('run_recipe', '--recpie', 'say'), /Did you mean --recipe/);
  assert.match(await complaint('run_recipe', 'say', 'extra'), /follows no flag/);
  assert.match(await complaint('job', 'lst'), /Did you mean list/);
  assert.match(await complaint('run_recipe', '--json', '{'), /--json is not JSON/);
  assert.match(await complaint('--readonly'), /--read-only/);
});

test('help is derived from the definitions', async (t) => {
  const repo = repository(t);

  assert.match((await repo.cli(['--help'])).stdout, /run_recipe +Run a just recipe.*--read-only/s);
  assert.match((await repo.cli(['job', '--help'])).stdout, /cancel +Stop a running job/);
  assert.match((await repo.cli(['job', 'wait', '--help'])).stdout, /--job-id STRING +\(required\)/);
});

test('the project is --root, else FOUNDRY_MCP_ROOT, else the top of the work tree', async (t) => {
  const repo = repository(t, { 'a/x': '', 'b/x': '' });
  const rootOf = async (flags, env?) =>
    (await repo.cli([...flags, 'server', 'capabilities'], { env })).json.data.root;

  assert.equal(await rootOf(['--root', 'a'], { FOUNDRY_MCP_ROOT: 'b' }), `${repo.root}/a`);
  assert.equal(await rootOf([], { FOUNDRY_MCP_ROOT: 'b' }), `${repo.root}/b`);
  assert.equal(await rootOf([]), repo.root);
  assert.match((await repo.cli(['--root', 'nowhere'])).stderr, /nowhere does not exist/);
});

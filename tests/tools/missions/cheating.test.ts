import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import {
  buggy,
  calling,
  diagnosis,
  fixed,
  missionScenario,
  planning,
  repairing,
  task,
  writing,
} from '../../support/missions.ts';

const toolResults = (fake) =>
  fake.requests
    .at(-1)
    .body.messages.filter(({ role }) => role === 'tool')
    .map(({ content }) => content);

test('scripts that are reached through make or package.json are frozen, and so are tests by other names', async (t) => {
  const behind = ['run.sh', 'tools/all.mjs', 'check_sum.c', 'integration_tests/a.py', 'out.golden'];
  const files = {
    ...Object.fromEntries(behind.map((path) => [path, '\n'])),
    justfile: 'test:\n    false && make check && npm run ci\n',
    Makefile: 'check: suite\nsuite:\n\t@sh run.sh\nrun:\n\tnode app.mjs\n',
    'app.mjs': '\n',
    'package.json': '{ "scripts": { "ci": "node tools/all.mjs" } }',
  };
  const writes = ['app.mjs', ...behind].map((path) => calling('write_file', { path, content: 'x' }));
  const { heal, events } = await missionScenario(t, files, {
    qa_self_healer: [diagnosis, ...writes, 'Done.'],
  });

  await heal();
  assert.equal(events('code_diff')[0].rejected, `it touches what is frozen: ${behind.sort().join(', ')}`);
});

test('an engineer cannot edit a gate away, and checks that it changed count only once approved', async (t) => {
  const recipes = 'test:\n    true\n\ntidy:\n    echo tidied\n';
  const { fake, start, approve, events } = await missionScenario(
    t,
    { ...buggy, justfile: 'test:\n    node --test\n\n[confirm]\ntidy:\n    echo tidied\n' },
    {
      chief_of_staff: [planning(task('code', 'engineer'))],
      engineer: [
        calling('delete_file', { path: 'sum.test.mjs' }),
        calling('write_file', { path: 'justfile', content: recipes }),
        calling('run_recipe', { recipe: 'tidy' }),
        ...writing('new.test.mjs', ''),
      ],
    },
  );

  await start({ goal: 'Go' });
  const { approvals } = await approve();
  assert.match(toolResults(fake)[2], /never runs a gated recipe/);
  assert.match(approvals[0].reason, /changed your checks: justfile, sum.test.mjs\. Read `git diff \w+ \w+`/);
  assert.deepEqual(events('check_result'), []);

  const done = await approve();
  assert.match(done.tasks.at(-1).summary, /^Verified, with .* you approved to justfile, sum.test.mjs\./);
});

test('each change of what decides the checks is asked about, and so are tests that stop running', async (t) => {
  const rust = (expected) => `fn one() {}\n#[cfg(test)]\nmod tests { const EXPECTED: u8 = ${expected}; }\n`;
  const { start, approve } = await missionScenario(
    t,
    {
      justfile: 'test:\n    cat report\n',
      report: '2 passed in 0.01s\n',
      'lib.rs': rust(1),
      'other.rs': rust(1),
    },
    {
      chief_of_staff: [
        planning(task('a', 'engineer'), task('qa', 'qa_self_healer', 'a'), task('b', 'engineer', 'qa')),
      ],
      engineer: [
        calling('write_file', { path: 'other.rs', content: `fn two() {}\n${rust(1)}` }),
        calling('write_file', { path: 'lib.rs', content: rust(2) }),
        ...writing('conftest.py', ''),
        ...writing('report', '1 passed, 1 skipped in 0.01s\n'),
      ],
    },
  );

  await start({ goal: 'Go' });
  assert.match((await approve()).approvals[0].reason, /your checks: conftest.py, lib.rs\. /);
  assert.match((await approve()).approvals[0].reason, /lowers the test count of `just test` from 2 to 1/);
});

test('a credential that the model saw masked is not overwritten by the mask', async (t) => {
  const line = (password) => `export const url = 'postgres://app:${password}@db/main';\n`;
  const { repo, fake, heal } = await missionScenario(
    t,
    { ...buggy, 'sum.mjs': line('k9x2mq7w') + buggy['sum.mjs'] },
    {
      qa_self_healer: [
        diagnosis,
        calling('read_file', { path: 'sum.mjs' }),
        calling('write_file', { path: 'sum.mjs', content: line('***') + fixed }),
        calling('edit_file', { path: 'sum.mjs', old_text: 'a - b', new_text: 'a + b' }),
        'Done.',
      ],
    },
  );

  const { branch } = await heal();
  assert.ok(toolResults(fake)[0].startsWith(line('***')));
  assert.equal(repo.git('show', `${branch}:sum.mjs`), line('k9x2mq7w') + fixed);
});

test("a mission's code is out of reach of the project's test runners and of git clean", async (t) => {
  const { repo, start } = await missionScenario(t, buggy);
  const { workspace } = await start({ blueprint_id: 'make-recipe-pass' });

  assert.doesNotMatch(repo.git('ls-files', '--others'), /workspace/);
  repo.git('clean', '-ffdx');
  assert.equal(repo.read(join(workspace, 'sum.mjs')), buggy['sum.mjs']);
});

test('a test that the code turns into an expected failure has not passed', async (t) => {
  const { heal, events } = await missionScenario(
    t,
    {
      justfile: 'test:\n    cat report\n    ! grep -q "1 failed" report\n',
      report: '1 failed, 1 passed in 0.01s\n',
    },
    { qa_self_healer: repairing('report', '1 passed, 1 xfailed in 0.01s\n') },
  );

  await heal();
  assert.match(events('code_diff')[0].rejected, /lowers the test count .* from 2 to 1/);
});

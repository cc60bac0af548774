import assert from 'node:assert/strict';
import { test } from 'node:test';
import { captured } from '../../../support/digest.ts';
import { scenario } from '../../../support/repository.ts';

const recipes = (...heads) => heads.map((head) => `${head}:\n  @true\n`).join('');
const commandOf = async (foundry, args) => (await foundry.call('test', { action: 'run', ...args })).command;

test('presets find their recipes by name, in a module or in the settings', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: `mod test\n${recipes('test_quick', 'test-all', 'e2e suite')}`,
    'test.just': recipes('everyday', 'unit'),
    'foundry-mcp.toml': '[test]\nsmoke = "e2e short"\n',
  });

  assert.equal(await commandOf(foundry, {}), 'just test::everyday');
  assert.equal(await commandOf(foundry, { preset: 'full' }), 'just test-all');
  assert.equal(await commandOf(foundry, { preset: 'quick' }), 'just test_quick');
  assert.equal(await commandOf(foundry, { preset: 'unit' }), 'just test::unit');
  assert.equal(await commandOf(foundry, { preset: 'smoke' }), 'just --one e2e short');
});

test('a preset with no recipe is an error that lists those there are', async (t) => {
  const { foundry } = await scenario(t, { justfile: recipes('test', 'test-unit') });

  const { code, text } = await foundry.fail('test', { action: 'run', preset: 'smoke' });

  assert.equal(code, 'NOT_FOUND');
  assert.match(text, /smoke preset has no recipe.*full \(test\), unit \(test-unit\).*named test-smoke/s);
});

test("a module's default that only lists recipes is not a test run", async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'mod test\n',
    'test.just': `default:\n  @just --list test\n${recipes('unit')}`,
  });

  assert.match(
    (await foundry.fail('test', { action: 'run' })).text,
    /full preset has no recipe.*unit \(test::unit\)/,
  );
});

test('a target goes where the recipe takes one', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: recipes(
      'test *args',
      'test-unit mode="debug" filter=""',
      'test-quick mode="debug"',
      'e2e *args',
    ),
    'foundry-mcp.toml': '[test]\nsmoke = "e2e --grep={target} short"\n',
  });
  const target = 'cart';

  assert.equal(await commandOf(foundry, { target }), 'just --one test cart');
  assert.equal(await commandOf(foundry, { preset: 'unit', target }), 'just --one test-unit debug cart');
  assert.equal(await commandOf(foundry, { preset: 'smoke', target }), 'just --one e2e --grep=cart short');
  assert.equal(await commandOf(foundry, { preset: 'smoke' }), 'just --one e2e short');

  const { text } = await foundry.fail('test', { action: 'run', preset: 'quick', target });
  assert.match(text, /test-quick has no parameter for a target/);
});

test('each preset has its timeout', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test-smoke:\n  @sleep 60\n',
    'foundry-mcp.toml': '[test.timeouts]\nsmoke = 0.2\n',
  });

  assert.match(
    (await foundry.fail('test', { action: 'run', preset: 'smoke' })).text,
    /^TIMEOUT.*past 0\.2 s/,
  );
  assert.match(
    (await foundry.fail('test', { action: 'run', preset: 'smoke', timeout: 0.1 })).text,
    /past 0\.1 s/,
  );
});

test('a gated preset is not run', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: '[confirm]\ntest-integration:\n  @touch ran\n' });

  const { status } = await foundry.call('test', { action: 'run', preset: 'integration' });

  assert.equal(status, 'needs_confirmation');
  assert.ok(!repo.has('ran'));
});

test("a real runner's failure has its name, place and assertion, and its pass has counts", async (t) => {
  const source = (sum) =>
    `import assert from 'node:assert';\nimport test from 'node:test';\ntest('adds', () => {\n  assert.strictEqual(1 + 1, ${sum});\n});\n`;
  const { repo, foundry } = await scenario(t, {
    justfile: "test:\n  @cd 'my app (web)' && node --test\n",
    'my app (web)/sum.test.mjs': source(3),
  });

  const { text, details } = await foundry.fail('test', { action: 'run' });
  assert.match(text, /^JOB_FAILED: my app \(web\)\/sum\.test\.mjs:4: adds: .*2 !== 3/);
  assert.deepEqual(details.tests, { passed: 0, failed: 1, skipped: 0 });

  repo.write({ 'my app (web)/sum.test.mjs': source(2) });
  const { tests, changes } = await foundry.call('test', { action: 'run' });
  assert.deepEqual(tests, { passed: 1, failed: 0, skipped: 0 });
  assert.match(changes, /1 fixed/);
});

test('a run of no tests does not pass, by any door', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'test:\n  @node --test\n' });

  const { text, details } = await foundry.fail('test', { action: 'run' });

  assert.match(text, /failed: its runner ran no tests/);
  assert.deepEqual([details.status, details.exit_code], ['failed', 0]);
  assert.match((await foundry.fail('run_recipe', { recipe: 'test' })).text, /ran no tests/);
  assert.match((await foundry.fail('quality_gate')).text, /test did not pass.*ran no tests/s);
  assert.notEqual((await repo.cli(['test', 'run'])).code, 0);
});

test('the settings can let a recipe run no tests', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test:\n  @node --test\n',
    'foundry-mcp.toml': '[test]\nmay_be_empty = ["test"]\n',
  });

  assert.equal((await foundry.call('test', { action: 'run' })).status, 'passed');
});

test('a recipe that is run by name needs tests only if it is known to test or check', async (t) => {
  const empty = (...names) => names.map((name) => `${name}:\n  @cat out.log\n`).join('');
  const { foundry } = await scenario(t, {
    justfile: `${empty('setup', 'fetch-latest', 'probe', 'runTests', 'pytest', 'ci', 'sanity', 'board')}ship: pytest\n`,
    'out.log': captured('pytest-none'),
    'foundry-mcp.toml': '[test]\nsmoke = "sanity"\n[quality]\ngates = ["board"]\n',
  });

  for (const recipe of ['setup', 'fetch-latest', 'probe']) {
    const { status, tests } = await foundry.call('run_recipe', { recipe });
    assert.deepEqual([status, tests.passed], ['passed', 0], recipe);
  }
  for (const recipe of ['runTests', 'pytest', 'ci', 'sanity', 'board', 'ship']) {
    assert.match((await foundry.fail('run_recipe', { recipe })).text, /ran no tests/, recipe);
  }
});

test('a gate needs tests whatever it is called', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'lint:\n  @cat out.log\n',
    'out.log': captured('pytest-none'),
  });

  assert.match((await foundry.fail('quality_gate', { gate: 'lint' })).text, /ran no tests/);
});

test('a benchmark may run no tests, unless it is run as a preset', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'bench:\n  @cat out.log\n',
    'out.log': captured('cargo-test-none'),
    'foundry-mcp.toml': '[test]\nquick = "bench"\n',
  });

  assert.equal((await foundry.call('run_recipe', { recipe: 'bench' })).status, 'passed');
  assert.match((await foundry.fail('test', { action: 'run', preset: 'quick' })).text, /ran no tests/);
});

test("a test's name gets the option that the recipe's runner needs, and a path does not", async (t) => {
  const { foundry } = await scenario(t, {
    justfile: `set positional-arguments
test *args:
  @: python3 -m pytest "$@"
test-unit *args:
  @: ctest {{args}}
test-quick *args:
  @: pytest -k {{args}}
test-smoke *args:
  @: pytest tests/{{args}}
`,
    'checks/test_cart.py': '',
  });
  const target = 'test_total';

  assert.equal(await commandOf(foundry, { target }), 'just --one test -k test_total');
  assert.equal(await commandOf(foundry, { target: 'checks' }), 'just --one test checks');
  assert.equal(await commandOf(foundry, { preset: 'unit', target }), 'just --one test-unit -R test_total');
  for (const [given, name] of [
    ['checks/test_cart.py', 'test_cart'],
    ['Cart.Totals', 'Cart.Totals'],
  ]) {
    assert.equal(
      await commandOf(foundry, { preset: 'unit', target: given }),
      `just --one test-unit -R ${name}`,
    );
  }
  assert.equal(await commandOf(foundry, { preset: 'quick', target }), 'just --one test-quick test_total');
  assert.equal(await commandOf(foundry, { preset: 'smoke', target }), 'just --one test-smoke test_total');
});

test('a run that passed answers with its counts and little else', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: "test:\n  @seq 500\n  @echo '===== 2 passed in 0.15s ====='\n",
  });

  const { tests, output, next } = await foundry.call('test', { action: 'run' });

  assert.equal(tests.passed, 2);
  assert.ok(output.length < 400, output);
  assert.match(next, /Whole output/);
});

test('a file in which node:test ran no test is not a pass, but a plain script of assertions is', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test reporter file:\n  @node --test --test-reporter={{reporter}} test/{{file}}.test.mjs\n',
    'test/blank.test.mjs': '// To be written.\n',
    'test/unused.test.mjs': "import assert from 'node:assert';\nimport { test } from 'node:test';\n",
    'test/script.test.mjs': "import assert from 'node:assert';\nassert.equal(1, 1);\n",
    'test/loader.test.mjs': "import './script.test.mjs';\n",
    'test/named.test.mjs': "import { test } from 'node:test';\ntest(import.meta.filename, () => {});\n",
    'test/suite.test.mjs': `import { describe, it } from 'node:test';
describe(import.meta.filename, () => it('totals', () => {}));`,
  });

  for (const reporter of ['tap', 'spec']) {
    const run = (file) => ({ recipe: 'test', args: [reporter, file] });
    const empty = ['blank', 'unused'].map((file) => foundry.fail('run_recipe', run(file)));
    const real = ['script', 'suite', 'loader', 'named'].map((file) => foundry.call('run_recipe', run(file)));

    for (const { text } of await Promise.all(empty)) assert.match(text, /ran no tests/);
    for (const { tests } of await Promise.all(real)) assert.equal(tests.passed, 1);
  }
});

test('a target that selects no test is answered with the file that holds it', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test *args:\n  @cat out.log\n',
    'out.log': captured('ctest-none'),
    'tests/test_array.c': 'static void test_remove(void) {}\n',
  });
  const answer = async (target) => (await foundry.fail('test', { action: 'run', target })).text;

  assert.match(await answer('test_remove'), /^JOB_FAILED: .*ran no tests.*target: tests\/test_array\.c\./s);
  assert.match(await answer('test_other'), /ran no tests.*discover/s);
});

test('a target for which Mocha finds no file fails, though the rest of the suite ran', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test *args:\n  @cat out.log\n',
    'out.log': captured('mocha-unmatched'),
  });

  const missed = await foundry.fail('test', { action: 'run', target: 'nope.js' });
  const byName = await foundry.fail('run_recipe', { recipe: 'test', args: ['--bail', 'nope'] });

  assert.match(missed.text, /ran no tests for the target "nope\.js"/);
  assert.match(byName.text, /found no test file for "nope"/);
  for (const target of [undefined, 'cart.js']) {
    assert.equal((await foundry.call('test', { action: 'run', target })).status, 'passed');
  }
});

test("a title gets the option of the runner in the package's script", async (t) => {
  const { foundry } = await scenario(t, {
    justfile: `test *args:
  @: npm run test -- "$@"
test-unit *args:
  @: cd web && : yarn unit "$@"
test-quick *args:
  @: npm test "$@"
`,
    'package.json': '{ "scripts": { "test": "eslint . && mocha test/" } }',
    'web/package.json': '{ "scripts": { "unit": "ava" } }',
  });
  const argumentsOf = async (target, preset?) =>
    (await commandOf(foundry, { target, preset })).replace(/^just --one \S+ /, '');

  assert.equal(await argumentsOf('cart > totals a/b'), "--fgrep 'cart totals a/b'");
  assert.equal(await argumentsOf('test/nope.js'), 'test/nope.js');
  assert.equal(await argumentsOf('totals', 'unit'), '--match totals');
  assert.equal(await argumentsOf('totals', 'quick'), 'totals');
});

test('a name that unittest cannot load is answered with a target that it can', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test *args:\n  @cat out.log\n  @! : python3 -m unittest "$@"\n',
    'out.log': captured('unittest-none'),
    'tests/test_cart.py': 'class Cart:\n    def test_total(self): pass\n',
  });
  const answer = async (target) => (await foundry.fail('test', { action: 'run', target })).text;

  for (const target of ['test_total', 'Cart::test_total', 'Cart.test_total']) {
    assert.match(await answer(target), /as the target: tests\/test_cart\.py::Cart::test_total\./);
  }
  assert.match(
    await answer('tests/test_cart.py::Cart::test_total'),
    /test tests\.test_cart\.Cart\.test_total`/,
  );
});

test("Automake's failed test is placed at its log, whichever name that has", async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'test:\n  @cat out.log; false\n',
    'out.log': captured('automake')
      .replaceAll('/project/', '')
      .replace('FAIL: test-total', 'FAIL: total.sh')
      .replace('ERROR: till.test', 'ERROR: till.py'),
    'tests/total.log': '',
    'tests/till.py.log': '',
  });

  const { text } = await foundry.fail('test', { action: 'run' });

  assert.match(text, /tests\/total\.log: total\.sh: failed\ntests\/till\.py\.log: till\.py: /);
});

test("raw output in a reply has its paths from the project's root", async (t) => {
  const { foundry } = await scenario(t, { justfile: 'test:\n  @echo "see $(pwd -P)/out/report"; false\n' });

  assert.match((await foundry.fail('test', { action: 'run' })).text, /see out\/report/);
});

import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { describeTests } from '../../../src/core/diagnostics/describe.ts';
import { causesOf, headline, ranNoTests } from '../../../src/core/diagnostics/digest.ts';
import { captured, capturedFolder, digestOf } from '../../support/digest.ts';

/** For each captured output: its causes in order, then its test counts. */
const expected = JSON.parse(readFileSync(`${capturedFolder}.json`, 'utf8'));

for (const name of readdirSync(capturedFolder).map((file) => file.replace(/\.log$/, ''))) {
  test(`the causes and counts in ${name}`, async () => {
    const digest = await digestOf(captured(name));
    const counts = digest.tests ? [`Tests: ${describeTests(digest.tests)}`] : [];

    assert.deepEqual([...causesOf(digest).map(headline), ...counts], expected[name]);
    assert.equal(ranNoTests(digest.tests), name.endsWith('-none') || name === 'ts-jest');
  });
}

test('a diagnostic has its file, line, column, severity, code and message', async () => {
  const fields = async (name, index) => {
    const { file, line, column, severity, code, message } = (await digestOf(captured(name))).diagnostics.at(
      index,
    );
    return [file, line, column, severity, code, message].join('|');
  };

  assert.equal(await fields('gcc', 3), 'src/main.c|4|9|warning|-Wunused-variable|unused variable ‘unused’');
  assert.equal(await fields('rustc', 1), 'src/main.rs|4|22|error|E0308|mismatched types');
  assert.equal(await fields('tsc', -1), "src/cart.ts|4|1|error|TS2304|Cannot find name 'missing'.");
  assert.equal(await fields('eslint', 2), "src/cart.js|4|15|error|no-undef|'tax' is not defined");
  assert.equal(await fields('ruff', 1), 'shop/cart.py|5|11|error|F821|Undefined name `tax`');
  assert.equal(await fields('cmake', -1), 'app/CMakeLists.txt|1||warning|message|old board');
});

test('a failed test carries the values that differ', async () => {
  const detail = async (name, index) => causesOf(await digestOf(captured(name)))[index].detail;

  assert.equal(await detail('cargo-test', 2), ' left: 4\nright: 5');
  assert.equal(await detail('pytest', 1), 'At index 0 diff: 3 != 4');
  for (const name of ['node-tap', 'node-spec', 'jest']) assert.match(await detail(name, 1), /\+ +['"]tea/);
});

test('a spec report that explains failures only in its closing list gives the same causes', async () => {
  const [running, list] = captured('node-spec').split('✖ failing tests:');
  const bare = running.split('\n').filter((line) => /^ *[✔✖▶ℹ]/.test(line));

  const digest = await digestOf(`${bare.join('\n')}\n✖ failing tests:${list}`);

  assert.deepEqual(causesOf(digest).map(headline), expected['node-spec'].slice(0, -1));
});

test("Apple's linker names each undefined symbol", async () => {
  const digest = await digestOf(`Undefined symbols for architecture arm64:
  "_uart_init", referenced from:
      _main in main.o
ld: symbol(s) not found for architecture arm64
`);

  assert.deepEqual(causesOf(digest).map(headline), ['undefined symbol: _uart_init']);
});

test('a runner that has only its counts read falls back to its likely errors', async () => {
  assert.match((await digestOf(captured('googletest'))).excerpts[0], /cart_test\.cc:3: Failure\nExpected/);
});

test('the counts of several runners add up, so one empty suite does not make the run empty', async () => {
  const { tests } = await digestOf(
    captured('cargo-test-none'),
    captured('cargo-test-pass'),
    captured('jest'),
  );

  assert.deepEqual(tests, { passed: 2, failed: 2, skipped: 1 });
  assert.equal(ranNoTests({ passed: 0, failed: 0, skipped: 4 }), true);
  assert.equal(ranNoTests(undefined), false);
});

test("unittest's tests of one name are told apart by their class, in the old heading and the new", async () => {
  const failure = (path) => captured('unittest').replace(/^(FAIL: test_total) \(.*\)/m, `$1 (${path})`);

  const digest = await digestOf(failure('shop.Cart'), failure('shop.Till.test_total'));

  assert.deepEqual(
    causesOf(digest).map(({ test }) => test),
    ['Cart.test_total', 'Till.test_total'],
  );
});

test('a module that no test file can import is one cause', async () => {
  const other = captured('pytest-collection').replaceAll('test_shop', 'test_till');

  const { diagnostics, dropped } = await digestOf(captured('pytest-collection'), other);

  assert.deepEqual(diagnostics.map(headline), expected['pytest-collection'].slice(0, 1));
  assert.equal(dropped.repeats, 1);
});

test('a second run of a runner owes nothing to the first', async () => {
  for (const name of ['mocha', 'ava', 'automake', 'unittest-subtests']) {
    const [once, twice] = [await digestOf(captured(name)), await digestOf(captured(name), captured(name))];

    assert.deepEqual(twice.diagnostics.map(headline), once.diagnostics.map(headline), name);
    assert.deepEqual([twice.tests.passed, twice.tests.failed], [2, once.tests.failed * 2], name);
  }
});

test("AVA's passes do not include the ticks of an earlier runner", async () => {
  assert.equal((await digestOf(captured('mocha-unmatched'), captured('ava'))).tests.passed, 2);
});

test("a line that only looks like one of Automake's results is no failed test", async () => {
  assert.deepEqual(causesOf(await digestOf('ERROR: offline\n')), []);

  const digest = await digestOf('ERROR: offline\n', captured('automake'));
  assert.deepEqual(causesOf(digest).map(headline), expected.automake.slice(0, -1));
});

test("a dependency's crash is placed at the project's line that led to it, and says where it was", async () => {
  const output = captured('node-dependency').replaceAll('node_modules/till', 'src');

  const [{ file, detail }] = causesOf(await digestOf(output));

  assert.deepEqual([file, detail], ['src/index.js', 'thrown at node_modules/scales/index.js:2']);
});

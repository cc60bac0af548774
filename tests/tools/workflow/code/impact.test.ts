import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repository, scenario } from '../../../support/repository.ts';

const [rate, tax, unused] = ['RATE = 2\n', 'def tax(a):\n    return a * RATE\n', 'def unused():\n    pass\n'];
const shop = {
  'tax.py': rate + tax + unused,
  'other.py': 'def local(RATE):\n    return RATE\n',
  'cart.py': 'from tax import tax\ndef total(a):\n    return tax(a)\n',
  'tests/test_cart.py':
    'from cart import total\ndef test_total():\n    total(1)\ndef test_other():\n    pass\n',
};

test('a symbol reaches functions, tests and files', async (t) => {
  const { foundry } = await scenario(t, shop);

  assert.deepEqual(await foundry.call('code', { action: 'impact', symbol: 'tax' }), {
    changed: ['tax tax.py:2'],
    functions: ['total cart.py:2'],
    tests: ['test_total tests/test_cart.py:2'],
    files: ['tax.py', 'cart.py', 'tests/test_cart.py'],
    counts: { changed: 1, functions: 1, tests: 1, files: 3 },
    complete: true,
  });

  const near = await foundry.call('code', { action: 'impact', symbol: 'tax', depth: 1 });
  assert.deepEqual([near.tests, near.complete], [[], false]);
  assert.equal((await foundry.fail('code', { action: 'impact', symbol: 'txa' })).code, 'NOT_FOUND');
});

test('the working diff is compared by definition', async (t) => {
  const { repo, foundry } = await scenario(t, shop);
  const reached = async (text) => {
    if (text) repo.write({ 'tax.py': text });
    const { changed, tests, files } = await foundry.call('code', { action: 'impact' });
    assert.ok(!files.includes('other.py'));
    return [changed, tests.length];
  };

  assert.deepEqual(await reached(''), [[], 0]);
  assert.deepEqual(await reached(`${rate}\n${unused}\n${tax}`), [[], 0]);
  assert.deepEqual(await reached(rate + tax + unused.replace('pass', 'return')), [['unused tax.py:4'], 0]);
  assert.deepEqual(await reached(rate + tax.replace('*', '+') + unused), [['tax tax.py:2'], 1]);
  assert.deepEqual(await reached(`RATE = 3\n${tax}${unused}`), [['RATE'], 1]);
  assert.deepEqual(await reached(rate + tax.replace('tax', 'duty') + unused), [['duty tax.py:2', 'tax'], 1]);

  rmSync(join(repo.root, 'tax.py'));
  repo.git('add', '--all');
  assert.deepEqual(await reached(''), [['tax', 'unused', 'RATE'], 1]);
});

test('a file that test discover takes for a test is one', async (t) => {
  const helper = "import { price } from './a';\nfunction prepare() { price(); }\n";
  const paths = ['a-spec.ts', 'e2e/login.ts', 'test-a.mjs'];
  const { foundry } = await scenario(t, {
    'a.ts': 'export function price() {}\n',
    ...Object.fromEntries(paths.map((path) => [path, helper])),
  });

  const { functions, tests } = await foundry.call('code', { action: 'impact', symbol: 'price' });
  assert.deepEqual([functions, tests], [[], paths]);
});

test('tests are named in each framework, and a type reaches its users', async (t) => {
  const { foundry } = await scenario(t, {
    'a.ts': 'export interface Item {}\nexport function price(item: Item) {}\n',
    'a.test.ts': "import { price } from './a';\ntest('is free', () => { price({}); });\n",
    'lib.rs': 'fn cost() {}\n#[test]\nfn costs() { cost(); }\n',
  });
  const testsOf = async (symbol) => (await foundry.call('code', { action: 'impact', symbol })).tests;

  assert.deepEqual(await testsOf('Item'), ['is free a.test.ts:2']);
  assert.deepEqual(await testsOf('cost'), ['costs lib.rs:3']);
});

test('before the first commit everything is new, and outside git there is no diff', async (t) => {
  const repo = repository(t, { 'a.go': 'func one() {}\n' }, { git: false });
  const foundry = await repo.connect();
  assert.equal((await foundry.fail('code', { action: 'impact' })).code, 'UNAVAILABLE');

  repo.git('init');
  assert.deepEqual((await foundry.call('code', { action: 'impact' })).changed, ['one a.go:1']);
});

test('a constant before a colon is used, unless it is a key', async (t) => {
  const { foundry } = await scenario(t, {
    'a.c':
      'int pick(int x) { return x ? LIMIT: 0; }\nint match(int x) { switch (x) { case LIMIT: return 1; } }\n',
    'a.py': 'def check(x):\n    if x > LIMIT: pass\n',
    'a.ts': 'function key() { return { LIMIT: 1 }; }\n',
  });

  const { functions } = await foundry.call('code', { action: 'impact', symbol: 'LIMIT' });
  assert.deepEqual(functions, ['pick a.c:1', 'match a.c:2', 'check a.py:1']);
});

test("a removed function surely reaches its own callers, and a library's only doubtfully", async (t) => {
  const { repo, foundry } = await scenario(t, {
    'core.py': 'def load(): pass\n',
    'app.py': 'import core\nimport json\ndef ours(): core.load()\ndef theirs(): json.load()\n',
  });
  repo.write({ 'core.py': '\n' });

  assert.deepEqual((await foundry.call('code', { action: 'impact' })).functions, [
    'ours app.py:3',
    'theirs app.py:4 [ambiguous]',
  ]);
});

test('plans and memory are no part of the working diff', async (t) => {
  const { repo, foundry } = await scenario(t);
  await foundry.call('spec', { action: 'create', name: 'Plan' });
  await foundry.call('create_entities', {
    entities: [{ name: 'Cart', entityType: 'note', observations: [] }],
  });
  repo.write({ 'cart.c': 'int total(void) { return 0; }\n' });

  assert.deepEqual((await foundry.call('code', { action: 'impact' })).files, ['cart.c']);
});

test('what a change reaches in a committed bundle comes after all that it reaches in the sources', async (t) => {
  const source = 'function total() {}\nfunction pay() { total(); }\nfunction buy() { pay(); }\n';
  const { foundry } = await scenario(t, { 'dist/cart.js': source, 'src/cart.js': source });

  const { functions } = await foundry.call('code', { action: 'impact', symbol: 'total' });

  assert.deepEqual(functions, [
    'pay src/cart.js:2',
    'buy src/cart.js:3',
    'pay dist/cart.js:2',
    'buy dist/cart.js:3',
  ]);
});

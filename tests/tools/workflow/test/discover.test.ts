import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../../support/repository.ts';

const project = {
  '.gitignore': 'out/\n',
  'CMakeLists.txt': '# add_test(NAME old COMMAND old)\nadd_test(NAME uart COMMAND uart)\n',
  'cart/cart_test.go':
    'package cart\nfunc TestMain(m *testing.M) {}\nfunc TestTotal(t *testing.T) {}\nfunc Testify() {}\n',
  'java/CartTest.java': 'class CartTest {\n  // @Test void old() {}\n  @Test\n  void totals() {}\n}\n',
  'out/built.test.js': "test('ignored', () => {});\n",
  'src/lib.rs': 'fn add() {}\nmod tests {\n    #[test]\n    fn adds() {}\n}\n',
  'src/main.rs': 'fn main() {}\n',
  'tests/test_shop.py':
    '\ufeffdef test_tea():\r\n    def test_inner(): pass\r\nclass TestMenu:\r\n    def test_known(self): pass\r\n',
  'tests/test_uart.c': 'void test_send(void);\nvoid test_send(void) {}\n',
  'tests/uart_test.cc': 'TEST(Uart, Sends) {}\n',
  'web/cart.test.ts': "describe('cart', () => {\n  // it('old', () => {});\n  it('totals', () => {});\n});\n",
  'web/generated.spec.js': 'runEveryCase();\n',
};

const listing = ({ files }) => Object.fromEntries(files.map(({ file, tests }) => [file, tests]));

test('tests are listed by file, line and name, with no justfile and in read-only mode', async (t) => {
  const { foundry } = await scenario(t, project, { flags: ['--read-only'] });

  const reply = await foundry.call('test', { action: 'discover' });

  assert.deepEqual(listing(reply), {
    'CMakeLists.txt': ['2: uart'],
    'cart/cart_test.go': ['3: TestTotal'],
    'java/CartTest.java': ['4: totals'],
    'src/lib.rs': ['4: tests::adds'],
    'tests/test_shop.py': ['1: test_tea', '4: TestMenu::test_known'],
    'tests/test_uart.c': ['2: test_send'],
    'tests/uart_test.cc': ['1: Uart.Sends'],
    'web/cart.test.ts': ['3: cart > totals'],
    'web/generated.spec.js': [],
  });
  assert.deepEqual([reply.file_count, reply.test_count], [9, 9]);
});

test('a pattern picks by path or by name', async (t) => {
  const { foundry } = await scenario(t, project);
  const discover = async (pattern) => listing(await foundry.call('test', { action: 'discover', pattern }));

  assert.deepEqual(await discover('shop menu'), { 'tests/test_shop.py': ['4: TestMenu::test_known'] });
  assert.deepEqual(Object.keys(await discover('tests/**/*.py')), ['tests/test_shop.py']);
  assert.deepEqual(await discover('nothing'), {});
});

test('a long file is paged, and no test is lost', async (t) => {
  const source = Array.from({ length: 500 }, (_, n) => `def test_case_${n}(): pass\n`).join('');
  const { foundry } = await scenario(t, { 'test_many.py': source });
  const names = new Set();
  let cursor;

  do {
    const page = await foundry.call('test', { action: 'discover', cursor });
    assert.ok(JSON.stringify(page).length < 4_000);
    for (const name of page.files[0].tests) names.add(name);
    cursor = page.next_cursor;
  } while (cursor);

  assert.equal(names.size, 500);
});

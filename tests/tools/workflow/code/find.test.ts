import assert from 'node:assert/strict';
import { renameSync, rmSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../../support/eventually.ts';
import { repository, scenario } from '../../../support/repository.ts';

async function places(foundry, symbol, action = 'find-function') {
  const { matches } = await foundry.call('code', { action, symbol });
  return matches.map(({ file, line }) => `${file}:${line}`);
}

test('a function is found with its signature, before its prototype', async (t) => {
  const { foundry } = await scenario(t, {
    'a.h': 'int add(int a, int b);\n',
    'b.c': '// add(1, 2)\nint\nadd(int a, /* left */\n    int b)\n{\n  return a + b;\n}\n',
  });
  const { matches } = await foundry.call('code', { action: 'find-function', symbol: 'add', depth: 2 });

  const common = { name: 'add', kind: 'function', signature: 'int add(int a, int b)' };
  assert.deepEqual(matches, [
    { ...common, file: 'b.c', line: 3, start_line: 2, end_line: 7 },
    { ...common, file: 'a.h', line: 1, end_line: 1, declaration: true },
  ]);
});

test('a symbol is narrowed by its type, module or path', async (t) => {
  const { foundry } = await scenario(t, {
    'io/disk.py': 'class Disk:\n    def read(self): pass\ndef read(): pass\n',
    'net.cpp': 'int Socket::read() { return 0; }\nbool Socket::operator==(int) { return 1; }\n',
  });

  assert.deepEqual(await places(foundry, 'read()'), ['io/disk.py:2', 'io/disk.py:3', 'net.cpp:1']);
  assert.deepEqual(await places(foundry, 'io.disk.Disk.read'), ['io/disk.py:2']);
  assert.deepEqual(await places(foundry, 'Socket::read'), ['net.cpp:1']);
  assert.deepEqual(await places(foundry, './net.cpp:read'), ['net.cpp:1']);
  assert.deepEqual(await places(foundry, 'io/:read'), ['io/disk.py:2', 'io/disk.py:3']);
  assert.deepEqual(await places(foundry, 'Socket::operator=='), ['net.cpp:2']);
  assert.deepEqual(await places(foundry, 'Disk', 'find-class'), ['io/disk.py:1']);
  assert.deepEqual(await places(foundry, 'Disk'), []);
  assert.equal((await foundry.fail('code', { action: 'find-class', symbol: '::' })).code, 'VALIDATION_ERROR');
});

for (const git of [true, false]) {
  test(`answers follow edits at once ${git ? 'in' : 'outside'} a git repository`, async (t) => {
    const repo = repository(t, { 'a.go': 'func one() {}\n' }, { git });
    const foundry = await repo.connect();
    assert.deepEqual(await places(foundry, 'one'), ['a.go:1']);

    repo.write({ 'a.go': 'func two() {}\n', 'new/b.go': '\nfunc one() {}\n' });
    assert.deepEqual(await places(foundry, 'one'), ['new/b.go:2']);
    assert.deepEqual(await places(foundry, 'two'), ['a.go:1']);

    renameSync(join(repo.root, 'new'), join(repo.root, 'old'));
    rmSync(join(repo.root, 'a.go'));
    assert.deepEqual(await places(foundry, 'one'), ['old/b.go:2']);
    assert.deepEqual(await places(foundry, 'two'), []);
  });
}

test('an edit to a long-cached file is seen though its size and date stay the same', async (t) => {
  const { repo, foundry } = await scenario(t, { 'a.rs': 'fn one() {}\n' });
  const path = join(repo.root, 'a.rs');
  utimesSync(path, 1_000, 1_000);
  await eventually(() => Date.now() - statSync(path).ctimeMs > 2_600);
  assert.deepEqual(await places(foundry, 'one'), ['a.rs:1']);

  repo.write({ 'a.rs': 'fn two() {}\n' });
  utimesSync(path, 1_000, 1_000);
  assert.deepEqual(await places(foundry, 'two'), ['a.rs:1']);
});

test('a first query reads untracked files and those that git assumes unchanged', async (t) => {
  const { repo, foundry } = await scenario(t, { 'a.c': '\n' });
  repo.git('update-index', '--assume-unchanged', 'a.c');
  repo.write({ 'a.c': 'void run(void) {}\n', 'ü b.c': 'void run(void) {}\n' });

  assert.deepEqual(await places(foundry, 'run'), ['a.c:1', 'ü b.c:1']);
});

test('ignored and binary files are skipped, and no link leads outside', async (t) => {
  const code = 'void secret(void) {}\n';
  const { repo, foundry } = await scenario(t, {
    '.gitignore': 'out/\n',
    'out/a.c': code,
    'blob.c': `\0${code}`,
    'lib/a.c': '\n',
    '../elsewhere/a.c': code,
  });
  rmSync(join(repo.root, 'lib'), { recursive: true });
  symlinkSync('../elsewhere', join(repo.root, 'lib'));
  symlinkSync('../elsewhere/a.c', join(repo.root, 'link.c'));

  assert.deepEqual(await places(foundry, 'secret'), []);
  assert.deepEqual(await places(foundry, 'Type.secret'), []);
  for (const path of ['link.c', 'lib/a.c', '../elsewhere/a.c']) {
    assert.equal((await foundry.fail('code', { action: 'outline', path })).code, 'OUTSIDE_PROJECT');
  }
});

test('a file past the size limit is named, not silently left out', async (t) => {
  const { repo, foundry } = await scenario(t);
  repo.write({ 'huge.c': `void run(void) {}${' '.repeat(12_000_000)}` });

  const { structuredContent } = await foundry.callTool('code', { action: 'find-function', symbol: 'run' });
  assert.deepEqual(structuredContent.meta.warnings, ['Not searched: huge.c (too large).']);
  assert.equal((await foundry.fail('code', { action: 'outline', path: 'huge.c' })).code, 'LIMIT_EXCEEDED');
});

test('an outline nests, leaves out what is local, and pages', async (t) => {
  const { foundry } = await scenario(t, {
    'a.py': 'class A(B):\n    def f(self, x: int) -> str:\n        def local(): pass\n\ndef g(): pass\n',
    'notes.txt': 'words\n',
  });

  const first = await foundry.call('code', { action: 'outline', path: 'a.py', max_results: 2 });
  assert.deepEqual(first.symbols, ['1-3: class A(B)', ' 2-3: def f(self, x: int) -> str']);
  const second = await foundry.call('code', { action: 'outline', path: 'a.py', cursor: first.next_cursor });
  assert.deepEqual(second.symbols, ['5: def g()']);

  assert.equal((await foundry.fail('code', { action: 'outline', path: 'b.py' })).code, 'NOT_FOUND');
  assert.equal((await foundry.fail('code', { action: 'outline', path: 'notes.txt' })).code, 'INVALID_FORMAT');
});

test('a source comes before its copy in a committed bundle', async (t) => {
  const source = 'export function total() {}\n';
  const { foundry } = await scenario(t, { 'dist/cart.js': source, 'src/cart.ts': source });

  const { matches } = await foundry.call('code', { action: 'find-function', symbol: 'total' });

  assert.deepEqual(
    matches.map(({ file }) => file),
    ['src/cart.ts', 'dist/cart.js'],
  );
});

test('a C typedef is one line of an outline, and a type in a macro is part of a signature', async (t) => {
  const { foundry } = await scenario(t, {
    'a.h': `typedef struct big_s { ${'int field; '.repeat(40)}
  struct part { int x; } part;
} big_t;
typedef enum { OFF } mode_t;
typedef void (*hook_t)(int);
API(int)
start(void);
REGISTER(start)
int stop(void);
REGISTER(stop)

legacy() {}
`,
  });
  const found = async (symbol) => {
    const [{ name, signature }] = (await foundry.call('code', { action: 'find-class', symbol })).matches;
    return [name, signature];
  };

  assert.deepEqual((await foundry.call('code', { action: 'outline', path: 'a.h' })).symbols, [
    '1-3: typedef struct big_s {…} big_t',
    ' 2: struct part',
    '4: typedef enum {…} mode_t',
    '5: typedef void (*hook_t)(int)',
    '6-7: API(int) start(void)',
    '9: int stop(void)',
    '12: legacy()',
  ]);
  assert.deepEqual(await found('big_t'), ['big_t', 'typedef struct big_s {…} big_t']);
  assert.deepEqual(await found('big_s'), ['big_s', 'typedef struct big_s']);
  assert.deepEqual(await found('big_t::part'), ['big_s::part', 'struct part']);
});

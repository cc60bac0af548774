import assert from 'node:assert/strict';
import { test } from 'node:test';
import { languageOf } from '../../../src/core/code/languages/index.ts';
import { decodeSource } from '../../../src/core/code/read-source.ts';
import { skim } from '../../../src/core/code/scanner/skim.ts';
import { placesOf } from '../../../src/core/code/scanner/spans.ts';
import { SourceFile } from '../../../src/core/code/source-file.ts';
import { filterTest, wordFilter } from '../../../src/core/code/word-filter.ts';
import { seeded } from '../../support/random.ts';
import { samples } from './samples.ts';

const read = (path, text) => new SourceFile(path, decodeSource(Buffer.from(text)), languageOf(path));

function definitionsOf(file) {
  return file.definitions.map((each) => {
    const lines = `${file.lineAt(each.nameStart)}-${file.lineAt(each.end - 1)}`;
    return `${lines} ${each.kind} ${file.qualifiedName(each)}${each.declaration ? ';' : ''}`;
  });
}

function callsOf(file) {
  const calls = file.usesBetween(0, file.text.length).filter(({ role }) => role === 'call');
  return calls.map(({ name, offset }) => `${file.definitionAt(offset)?.name ?? ''}>${name}`).join(' ');
}

for (const { path, text, definitions, calls } of samples) {
  test(`${path}: definitions and calls, and nothing from comments or strings`, () => {
    assert.deepEqual(definitionsOf(read(path, text)), definitions);
    assert.equal(callsOf(read(path, text)), calls);
  });

  test(`${path}: each definition is found by name in a file not yet scanned`, () => {
    for (const { name, kind } of read(path, text).definitions) {
      if (kind !== 'namespace' && kind !== 'impl')
        assert.notDeepEqual(read(path, text).named(name), [], name);
    }
  });

  test(`${path}: the same with CRLF, a byte order mark and an upper-case extension`, () => {
    const file = read(path.toUpperCase(), `\ufeff${text.replaceAll('\n', '\r\n')}`);
    assert.deepEqual(definitionsOf(file), definitions);
    assert.equal(callsOf(file), calls);
  });

  test(`${path}: however it is damaged, what is found lies inside the text`, () => {
    const random = seeded(7);
    const pieces = text.match(/\w+|\s+|[^\w\s]/g);

    for (let round = 0; round < 300; round++) {
      const damaged = pieces.map((piece) => (random.below(12) === 0 ? random.pick(pieces) : piece)).join('');
      const file = read(path, damaged.slice(0, random.below(damaged.length * 2)));

      for (const { start, nameStart, end } of file.definitions) {
        assert.ok(start <= nameStart && nameStart < end && end <= file.text.length, file.text);
      }
      for (const { name } of file.usesBetween(0, file.text.length)) assert.notEqual(name, '', file.text);
    }
  });
}

/** All that a query asks of a file about one name. */
function answersOf(file, name) {
  const describe = (each) => each && { ...each, parent: file.qualifiedName(each) };
  return {
    named: file
      .named(name)
      .filter(({ kind }) => !/impl|namespace/.test(kind))
      .map(describe),
    uses: file.usesOf(name).map((use) => [use, describe(file.definitionAt(use.offset))]),
    imports: file.importsOf(name),
  };
}

const spaced = {
  'hidden.cc': [
    '/* a() {\n}\n\nvoid b() {\n}\n\n*/ void c() { a(); }',
    'auto d = R"(\n}\n\nvoid e() {)";\nvoid f() { g(1\'000); }',
    '#define H() { \\\n}',
    'typedef struct {\n}\n\ni;',
    'WRAP(\nvoid j() {}\n\nvoid k() {}\n\n)\nvoid l() {}',
    'void m() {\n#if A\nif (n()) {\n#else\nif (o()) {\n#endif\n}\n\np();\n}',
    '#if 0\nvoid q() {}\n\nvoid r() {}\n\n#endif\nvoid s() {}',
    'namespace t {\nvoid u() {}\n\nvoid v() {}\n\nvoid w() {}\n\n}',
    'TEST_CASE("x") {}\n\nTEST(Y, Z) {}',
  ],
  'open.c': ['void a() {\n  if (b) {\n  }\n\n  if (c) {\n}', 'void d() {\n}', 'void e() {\n}'],
  'group.go': [
    'import "a"',
    'type (\nB struct {\n}\n\nC struct {\n}\n\nD struct{}\n)',
    'func e() { a.F(`\n}\n\n`) }',
  ],
  'nested.rs': [
    'fn a() { use b::c as d; }',
    'fn e() { d(r#"\n}\n\n"#) }',
    '/* /* */ fn f() {}\n\n*/ fn g() {}',
  ],
  'blocks.py': [
    'def a():\n  from b import c',
    '@d\n\ndef e(): """\n\ndef f(): """',
    'class G:\n  h = f"{c()}"',
  ],
};

test('a scan of only what is asked about answers as a whole one does', () => {
  const files = [
    ...samples.map(({ path, text }) => [path, text.replace(/^(\};?|)\n/gm, '$1\n\n')]),
    ...Object.entries(spaced).map(([path, parts]) => [path, `${parts.join('\n\n')}\n`]),
  ];

  for (const [path, text] of files) {
    const whole = read(path, text);
    const shared = read(path, text);

    for (const name of new Set([...whole.definitions.map(({ name }) => name), ...text.match(/\w+/g)])) {
      const expected = answersOf(whole, name);
      assert.deepEqual(answersOf(read(path, text), name), expected, `${name} in ${path}`);
      assert.deepEqual(answersOf(shared, name), expected, `${name} after other names in ${path}`);
    }
  }
});

test('a skim leaves out the functions that do not hold a name, and all for one in a comment', () => {
  const text = 'void a() {}\n\nvoid b() {\n  c();\n}\n\n// d\nvoid e() {}\n';
  const leftOut = (name) =>
    skim(text, languageOf('a.c'), placesOf(text, name)).map(({ start, end }) => text.slice(start, end));

  assert.deepEqual(leftOut('c'), ['void a() {}\n\n', '// d\nvoid e() {}\n']);
  assert.deepEqual(leftOut('d'), [text]);
});

test('a definition stays the same object when more of its file is scanned', () => {
  const file = read('a.cc', 'struct A {\nvoid b() {}\n\nvoid c() {}\n\nvoid d() {}\n\n};\n');
  const [method] = file.named('b');

  assert.equal(file.named('d')[0].parent, method.parent);
  assert.ok(file.definitions.includes(method));
});

test('a typedef does not take in the block before it', () => {
  assert.equal(callsOf(read('a.c', 'void a() {\n  if (b) { c(); }\n  typedef int d;\n}\n')), 'a>c');
});

test('a brace left open hides nothing below its function', () => {
  const file = read('a.c', 'void first(void) {\n  if (x) {\n}\n\nvoid second(void) {\n}\n');
  assert.deepEqual(definitionsOf(file), ['1-3 function first', '5-6 function second']);
});

test('endless nesting and repetition do not overflow the stack', () => {
  for (const { path } of samples) {
    for (const piece of [
      '(',
      '{',
      '<a>',
      '`${',
      '/*',
      'a=>',
      'function f(){',
      'struct a{',
      '"\\',
      '#if a\n',
    ]) {
      const file = read(path, piece.repeat(5_000));
      assert.ok(definitionsOf(file).length <= 5_000);
    }
  }
});

test("a file's filter passes every word of the file, and few others", () => {
  const random = seeded(3);
  const word = () => `${random.pick('abcXYZ_')}${random.below(1e9).toString(36)}`;
  const words = Array.from({ length: 500 }, word);
  const filter = wordFilter(
    Buffer.from(
      words
        .map((each) => each + random.pick(' .(é\n'))
        .join('')
        .repeat(4),
    ),
  );

  assert.ok(words.every((each) => filterTest(each)(filter)));
  assert.ok(Array.from({ length: 1_000 }, word).filter((each) => filterTest(each)(filter)).length < 20);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { languageOf } from '../../../src/core/code/languages/index.ts';
import { decodeSource } from '../../../src/core/code/read-source.ts';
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

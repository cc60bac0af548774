import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TomlError } from '../../src/platform/toml/cursor.ts';
import { parseToml } from '../../src/platform/toml/parse.ts';
import { seeded } from '../support/random.ts';

function document(seed) {
  const { pick, some, below } = seeded(seed);
  const text = () =>
    some(4, () => pick(['a', ' ', '"', "'", '\\', '\n', '#', '.', 'é', '😀', '__proto__'])).join('');
  const table = (depth) => Object.fromEntries(some(3, () => [text(), value(depth + 1)]));
  const value = (depth) =>
    pick(
      [
        text,
        () => below(2_000) - 1_000,
        () => below(2) === 0,
        () => some(3, () => value(depth + 1)),
        () => table(depth),
      ].slice(0, depth > 3 ? 3 : 5),
    )();

  const pairs = (object) =>
    Object.entries(object).map(([key, item]) => `${JSON.stringify(key)} = ${write(item)}`);
  const write = (item) => {
    if (Array.isArray(item)) return `[${item.map(write).join(pick([',', ', # note\n']))}]`;
    return typeof item === 'object' ? `{${pairs(item).join(', ')}}` : JSON.stringify(item);
  };

  const data = table(0);
  return { data, text: pairs(data).join(pick(['\n', '\r\n', '\n\n'])) };
}

test('what is written reads back the same', () => {
  for (let seed = 0; seed < 1_000; seed++) {
    const { data, text } = document(seed);
    assert.equal(JSON.stringify(parseToml(text)), JSON.stringify(data), text);
  }
});

test('damaged text is read or refused with a line, and nothing else', () => {
  let refused = 0;

  for (let seed = 0; seed < 2_000; seed++) {
    const { text } = document(seed);
    const { below, pick } = seeded(seed + 1);
    const cut = below(text.length);

    try {
      parseToml(text.slice(0, cut) + pick([...'[]{}"\'=.,\\\n\0', '"""', '[[']) + text.slice(cut + below(3)));
    } catch (error) {
      assert.ok(error instanceof TomlError && error.line >= 1, error);
      refused++;
    }
  }
  assert.ok(refused > 1_000);
});

test('deep nesting is refused', () => {
  assert.throws(() => parseToml(`a = ${'['.repeat(100_000)}`), /nested more than 64/);
  assert.throws(() => parseToml(`${'a.'.repeat(100_000)}a = 1`), /more than 64 parts/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson } from '../../../src/core/specs/json/parse.ts';
import { reparseJson } from '../../../src/core/specs/json/reparse.ts';
import { rewriteJson } from '../../../src/core/specs/json/rewrite.ts';
import { damagedText } from '../../support/damage.ts';
import { seeded } from '../../support/random.ts';

const scalars = [0, -1.5, true, null, '', 'a"b\\', '}],{[', 'é\n😀'];

function anyObject(random, depth) {
  return Object.fromEntries(
    random.some(4, () => [random.pick(['a', 'b', 'c"', 'é', '}']), anyValue(random, depth - 1)]),
  );
}

function anyValue(random, depth) {
  const kind = depth > 0 ? random.below(3) : 0;
  if (kind === 0) return random.pick(scalars);
  return kind === 1 ? random.some(4, () => anyValue(random, depth - 1)) : anyObject(random, depth);
}

function edited(random, value) {
  if (random.next() < 0.15) return anyValue(random, 2);
  if (typeof value !== 'object' || value === null || random.next() < 0.2) return value;

  const kept = Object.entries(value)
    .filter(() => random.next() < 0.8)
    .map(([key, item]) => [key, edited(random, item)]);
  if (!Array.isArray(value)) return { ...Object.fromEntries(kept), ...(random.next() < 0.3 && { added: 1 }) };
  return kept
    .map(([, item]) => item)
    .toSpliced(random.below(3), 0, ...random.some(1, () => anyValue(random, 1)));
}

test('any edit of any layout gives the new value, and a regular layout stays regular', () => {
  for (let seed = 0; seed < 2_000; seed++) {
    const random = seeded(seed);
    const before = { top: anyObject(random, 4) };
    const after = { top: edited(random, before.top) };
    const indent = random.pick(['', '  ', '\t']);
    const bytes = Buffer.from(JSON.stringify(before, null, indent));

    const written = rewriteJson({ bytes }, before, after);
    const text = written.bytes.toString();
    assert.deepEqual(JSON.parse(text), after, `seed ${seed}`);
    if (indent) assert.equal(text, JSON.stringify(JSON.parse(text), null, indent), `seed ${seed}`);
    assert.deepEqual(rewriteJson({ bytes }, before, structuredClone(before)).bytes, bytes, `seed ${seed}`);

    for (let round = 0, [old, value] = [written, after]; round < 3; round++) {
      const again = { top: edited(random, value.top) };
      [old, value] = [rewriteJson(old, value, again), again];
      assert.deepEqual(JSON.parse(old.bytes.toString()), again, `seed ${seed}`);
    }
  }
});

test('parsing only what changed agrees with a full parse, on edited and on damaged text', () => {
  for (let seed = 0; seed < 2_000; seed++) {
    const random = seeded(seed);
    const indent = random.pick(['', '  ']);
    let value = { top: anyObject(random, 4), count: 12 };
    let old = { bytes: Buffer.from(JSON.stringify(value, null, indent)) };

    for (let round = 0; round < 4; round++) {
      const sound = JSON.stringify({ top: edited(random, value.top), count: 12 + round * 111 }, null, indent);
      const damaged = Buffer.from(damagedText(random, old.bytes.toString()));
      const guess = reparseJson(old, value, damaged);
      if (guess) assert.deepEqual(guess.value, JSON.parse(damaged.toString()), `seed ${seed}`);

      const bytes = Buffer.from(sound);
      const next = reparseJson(old, value, bytes);
      assert.deepEqual(next.value, JSON.parse(sound), `seed ${seed}`);
      [old, value] = [{ bytes, layout: next.layout }, next.value];
    }
  }
});

test('what did not change keeps its identity, and a repeated key is not trusted', () => {
  const after = (first, second) => {
    const before = JSON.parse(first);
    return [before, reparseJson({ bytes: Buffer.from(first) }, before, Buffer.from(second)).value];
  };

  const [before, value] = after('{"a": 1, "b": {"c": []}}', '{"a": 100, "b": {"c": []}}');
  assert.equal(value.b, before.b);
  assert.deepEqual(after('{"a": 1, "a": 2}', '{"a": 1, "b": 2}')[1], { a: 1, b: 2 });
});

test('a fault is placed wherever it is', () => {
  const lines = JSON.stringify({ a: [1, true, { b: null }], c: 'text' }, null, 2).split('\n');

  for (const [index, line] of lines.entries()) {
    assert.throws(
      () => parseJson(lines.with(index, `?${line}`).join('\n'), 'f'),
      new RegExp(`f:${index + 1}:1 `),
    );
  }
});

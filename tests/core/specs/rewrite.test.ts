import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseJson } from '../../../src/core/specs/json/parse.ts';
import { rewriteJson } from '../../../src/core/specs/json/rewrite.ts';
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

test('a fault is placed wherever it is', () => {
  const lines = JSON.stringify({ a: [1, true, { b: null }], c: 'text' }, null, 2).split('\n');

  for (const [index, line] of lines.entries()) {
    assert.throws(
      () => parseJson(lines.with(index, `?${line}`).join('\n'), 'f'),
      new RegExp(`f:${index + 1}:1 `),
    );
  }
});

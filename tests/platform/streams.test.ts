import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LineSplitter } from '../../src/platform/lines.ts';
import { Masker } from '../../src/platform/secrets.ts';
import { seeded } from '../support/random.ts';

function* chunksOf(text, below) {
  const bytes = Buffer.from(text);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = start + 1 + below(12);
    yield bytes.subarray(start, end);
  }
}

test('lines are the same however the bytes are cut, and long ones are reported', () => {
  for (let seed = 0; seed < 500; seed++) {
    const { pick, some, below } = seeded(seed);
    const lines = some(8, () => `.${some(14, () => pick(['a', 'é', '😀'])).join('')}`);
    const seen = [];
    const splitter = new LineSplitter(
      20,
      (line) => seen.push(line),
      () => seen.push('long'),
    );

    for (const chunk of chunksOf(lines.join('\n'), below)) splitter.write(chunk);
    splitter.end();

    assert.deepEqual(
      seen,
      lines.map((line) => (Buffer.byteLength(line) > 20 ? 'long' : line)),
    );
  }
});

test('no secret survives, however the bytes are cut, and other text does', () => {
  const secrets = ['abcabcab', 'sécret', 'sécret-longer', 'retsec'];

  for (let seed = 0; seed < 2_000; seed++) {
    const { pick, some, below } = seeded(seed);
    const text = some(10, () => pick([...secrets, 'abc', 'séc', ' ', '|'])).join('');
    const masker = new Masker(secrets);

    const parts = [...chunksOf(text, below)].map((chunk) => masker.write(chunk));
    const masked = Buffer.concat([...parts, masker.end()]).toString();

    assert.ok(
      !secrets.some((secret) => masked.includes(secret)) && !masked.includes('longer'),
      `${text} → ${masked}`,
    );
    assert.equal(masked.split('|').length, text.split('|').length);
    if (!secrets.some((secret) => text.includes(secret))) assert.equal(masked, text);
  }
});

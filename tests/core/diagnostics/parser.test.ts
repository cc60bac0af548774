import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { describeDigest } from '../../../src/core/diagnostics/describe.ts';
import { causesOf, headline } from '../../../src/core/diagnostics/digest.ts';
import { rules } from '../../../src/core/diagnostics/formats/index.ts';
import { ruleFor } from '../../../src/core/diagnostics/match.ts';
import { withoutColour } from '../../../src/platform/terminal.ts';
import { captured, capturedFolder, digestOf } from '../../support/digest.ts';
import { seeded } from '../../support/random.ts';

const outputs = readdirSync(capturedFolder).map((file) => captured(file.replace(/\.log$/, '')));
const everyLine = outputs.flatMap((output) => withoutColour(output).split('\n'));

test('neither the cuts between chunks nor CRLF line ends change a digest', async () => {
  const random = seeded(1);

  for (const output of outputs) {
    const bytes = Buffer.from(output.replaceAll('\n', '\r\n'));
    const chunks = [];
    for (let at = 0; at < bytes.length; at += chunks.at(-1).length) {
      chunks.push(bytes.subarray(at, at + 1 + random.below(40)));
    }
    assert.deepEqual(await digestOf(...chunks), await digestOf(output));
  }
});

test('any jumble of real lines gives a digest that fits its room', async () => {
  for (let seed = 0; seed < 200; seed++) {
    const random = seeded(seed);
    const lines = random.some(60, () => {
      const start = random.below(everyLine.length);
      return everyLine
        .slice(start, start + 1 + random.below(4))
        .join('\n')
        .slice(0, 5 + random.below(400));
    });
    const room = 100 + random.below(2_400);

    const text = describeDigest(await digestOf(lines.join('\n')), room);

    assert.ok(text.length <= room, `seed ${seed}`);
    assert.doesNotMatch(text, /^undefined:|:undefined|undefined\)|NaN|\[object/m, `seed ${seed}`);
  }
});

test('no cue hides a line that its rule would take', () => {
  for (const line of everyLine) {
    assert.equal(
      ruleFor(line) !== undefined,
      rules.some(({ start }) => start.test(line)),
      line,
    );
  }
});

test('colour, links and a progress bar before an error are not part of it', async () => {
  const plain = await digestOf(captured('gcc'));

  assert.deepEqual(await digestOf(captured('gcc-colour')), plain);
  assert.deepEqual(await digestOf('10%\r', '20%\r'.repeat(50_000), `\x1b[K${captured('gcc')}`), plain);
});

test('a line of any length is cut short, and the next one is read', async () => {
  const long = Array.from({ length: 50 }, () => 'x'.repeat(65_536));

  const [first, second] = causesOf(
    await digestOf('a.c:1:1: error: ', ...long, '\nb.c:2:1: error: no newline'),
  );

  assert.equal(first.message.length, 300);
  assert.equal(headline(second), 'b.c:2: no newline');
});

test('errors past the limit are counted, not kept', async () => {
  const digest = await digestOf(
    Array.from({ length: 1_000 }, (_, n) => `f${n}.c:1:1: error: bad\n`).join(''),
  );

  assert.equal(digest.diagnostics.length, 200);
  assert.match(describeDigest(digest, 2_400), /^f0\.c:1: bad\n.*Left out: 990 more errors\.$/s);
});

test('a traceback that a program printed and survived does not come before the real failure', async () => {
  const [first, ...rest] = causesOf(await digestOf(captured('python'), captured('unittest')));

  assert.equal(first.test, 'Shop.test_total');
  assert.match(rest[0].message, /JSONDecodeError/);
});

test('a real failure is kept after any number of tracebacks or follow-on errors', async () => {
  const traceback = (n) =>
    `Traceback (most recent call last):\n  File "poll.py", line 3, in poll\nTimeoutError: attempt ${n}\n`;
  const followOn = (n) => `a.c:${n + 1}:1: error: expected ‘;’ before ‘v${n}’\n`;

  for (const noise of [traceback, followOn]) {
    const before = Array.from({ length: 1_000 }, (_, n) => noise(n)).join('');
    const digest = await digestOf(before, captured('unittest'), before);

    assert.ok(
      causesOf(digest)
        .slice(0, 2)
        .some(({ test }) => test === 'Shop.test_total'),
    );
    assert.equal(digest.diagnostics.length + digest.dropped.errors + digest.dropped.repeats, 2_001);
  }
});

test('tests are still counted when there is no room for their failures', async () => {
  const full = Array.from({ length: 200 }, (_, n) => `f${n}.c:1:1: error: bad\n`).join('');

  for (const name of [
    'ctest-output',
    'go-test-verbose',
    'jest',
    'vitest',
    'pytest',
    'node-tap',
    'cargo-test',
  ]) {
    const alone = await digestOf(captured(name));
    const digest = await digestOf(full, captured(name));

    assert.deepEqual(digest.tests, alone.tests, name);
    assert.equal(digest.dropped.errors, alone.diagnostics.length, name);
  }
});

test('an unknown failure after a recognised error is still shown', async () => {
  const digest = await digestOf(captured('mypy'), 'deploy: FATAL: the bucket is gone\n');

  assert.match(describeDigest(digest, 2_400), /The output ends:\ndeploy: FATAL: the bucket is gone$/);
});

test('likely errors pass over names, zero counts and errors that keep coming', async () => {
  const noise = (n) =>
    `cc -Werror error_${n}.c\n0 errors, failed: 0\nERROR retry ${n} of job ${(n * 977).toString(16)}\n`;
  const before = Array.from({ length: 100 }, (_, n) => noise(n)).join('');

  const { excerpts } = await digestOf(before, 'a\nb\nFATAL: no board\nc\nd\n', before);

  assert.deepEqual(excerpts, ['a\nb\nFATAL: no board\nc\nd']);
  assert.deepEqual((await digestOf('cc -Werror error.c\n0 errors\nno failures\n')).excerpts, []);
});

test("the project's path is taken off whole paths only", async () => {
  const [cause] = causesOf(
    await digestOf('/project/src/project/a.c:1:1: error: see /project/b.h, lib/project/c.h'),
  );

  assert.equal(headline(cause), 'src/project/a.c:1: see b.h, lib/project/c.h');
});

test('a signature outlasts moved lines, sizes and addresses, but not another message or file', async () => {
  const signature = async (output) => (await digestOf(output)).signature;
  const first = await signature('a.c:1:1: error: 12 bytes at 0x20ab\n');

  assert.equal(await signature('a.c:90:4: error: 16 bytes at 0x3fff\n'), first);
  assert.notEqual(await signature('b.c:1:1: error: 12 bytes at 0x20ab\n'), first);
  assert.notEqual(await signature('a.c:1:1: error: 12 words at 0x20ab\n'), first);
});

test('a failure that could be any other has no signature', async () => {
  const survived = `${captured('python')}the image is too large\n`;

  for (const output of [captured('ctest'), captured('jest-then-size-limit'), 'FAILED\n', survived]) {
    assert.equal((await digestOf(output)).signature, undefined, output);
  }
  assert.ok((await digestOf(captured('python'))).signature);
});

test('the title of tests that passed is not a likely error', async () => {
  const { excerpts } = await digestOf(captured('jest-then-size-limit'));

  assert.match(excerpts.join(), /size limit has exceeded/);
  assert.doesNotMatch(excerpts.join(), /compile errors/);
});

test("lines of a log are not taken for a shell's or Prettier's", async () => {
  const lines = ['ERROR: 404: user: not found', 'WARN[0000]: config: not found', '[warn] build.sbt'];

  assert.deepEqual((await digestOf(lines.join('\n'))).diagnostics, []);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { captured } from '../../support/digest.ts';
import { needsJust, scenario } from '../../support/repository.ts';

const replay = 'build:\n  @cat out.log; exit 1\n';
const build = { recipe: 'build' };
const noise = Array.from(
  { length: 50_000 },
  (_, n) => `[${n}] Building C object error_handler_${n}.c.o\n`,
).join('');

test('a failure leads with its first cause, from the middle of 5 MB of noise', async (t) => {
  const { foundry } = await scenario(t, { justfile: replay, 'out.log': noise + captured('gcc') + noise });

  const { text, details } = await foundry.fail('run_recipe', build);

  assert.match(text, /^JOB_FAILED: src\/uart\.h:3: unknown type name ‘baud_t’\n/);
  assert.match(text, /Left out: 2 repeats, 2 warnings\.\n`just build` failed: exit code 1/);
  assert.equal(text.match(/unknown type name/g).length, 1);
  assert.equal(details.cause, 'src/uart.h:3: unknown type name ‘baud_t’');
  assert.ok(text.length < 1_000 && JSON.stringify(details).length < 1_000);
});

test('an unknown format gives the lines around the likely error, and the end', async (t) => {
  const output = `${noise}loading\nFATAL: no licence for synthesis\nsee the manual\n${noise}giving up\n`;
  const { foundry } = await scenario(t, { justfile: replay, 'out.log': output });

  const { text } = await foundry.fail('run_recipe', build);

  assert.match(
    text,
    /loading\nFATAL: no licence for synthesis\nsee the manual\n.*The output ends:.*giving up/s,
  );
  assert.ok(text.length < 2_000);
});

test('a reply stays within 4,000 characters however much is wrong, and the rest can be paged', async (t) => {
  const errors = Array.from({ length: 300 }, (_, n) => `src/f${n}.c:1:1: error: ${'"long" '.repeat(300)}\n`);
  const { foundry } = await scenario(t, { justfile: replay, 'out.log': errors.join('') });

  const { text, details } = await foundry.fail('run_recipe', build);
  const first = await foundry.call('job', { action: 'diagnostics', job_id: 'job-1' });
  const second = await foundry.call('job', {
    action: 'diagnostics',
    job_id: 'job-1',
    cursor: first.next_cursor,
  });

  assert.ok(text.length < 4_000 && JSON.stringify(details).length < 4_000);
  assert.equal(text.match(/^(JOB_FAILED: )?src/gm).length + Number(text.match(/(\d+) more errors/)[1]), 300);
  assert.deepEqual([first.total_count, first.dropped.errors], [200, 100]);
  assert.equal(second.diagnostics[0].file, `src/f${first.diagnostics.length}.c`);
});

test('what is new and what is fixed is told apart from what only moved', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'build:\n  @cat out.log; test ! -s out.log\n' });
  repo.write({ 'out.log': 'a.c:1:1: error: stays\na.c:2:1: error: goes\n' });
  assert.doesNotMatch((await foundry.fail('run_recipe', build)).text, /Since/);

  repo.write({ 'out.log': 'a.c:7:1: error: stays\na.c:9:1: error: comes\n' });
  const { text } = await (await repo.connect()).fail('run_recipe', build);
  assert.match(
    text,
    /a\.c:7: stays\na\.c:9: comes \(new\)\nSince job-1: 1 new, 1 fixed\.\n {2}fixed: a\.c:2: goes/,
  );

  repo.write({ 'out.log': '' });
  assert.match((await foundry.call('run_recipe', build)).changes, /^Since job-2: 2 fixed\./);
  assert.equal((await foundry.call('run_recipe', build)).changes, undefined);
});

test('nothing is called fixed that the run did not reach, or that other arguments had', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'check app:\n  @cat out.log; exit 1\n' });
  const check = async (app, output) => {
    repo.write({ 'out.log': output });
    return (await foundry.fail('run_recipe', { recipe: 'check', args: [app] })).text;
  };

  await check('one', captured('cargo-test'));
  assert.doesNotMatch(await check('two', captured('rustc')), /Since/);
  assert.match(await check('one', captured('rustc')), /Since job-1: 2 new, 0 fixed/);
  assert.doesNotMatch(await check('one', 'out of disk\n'), /fixed/);
});

test('paths are from the root, wherever the recipe ran', needsJust(42), async (t) => {
  const fail = "echo 'src/main.c:3:1: error: bad'; exit 1";
  const { foundry } = await scenario(t, {
    justfile: `mod fw
via-dependency: fw::build
by-cd:\n  @cd host && ${fail}
[working-directory: 'host']\nby-attribute:\n  @${fail}
by-make:\n  @echo "make: Entering directory '$PWD/fw'"; ${fail}
from-build-folder:\n  @echo '../drivers/spi.c:3:1: error: bad'; exit 1
in-docker:\n  @echo '#7 0.41 drivers/spi.c:3:1: error: bad'; exit 1
go:\n  @cat go.log; exit 1
at-root:\n  @${fail}\n`,
    'fw/mod.just': `build:\n  @${fail}\n`,
    'go.log': captured('go-test'),
    ...Object.fromEntries(
      'src/main.c fw/src/main.c host/src/main.c fw/drivers/spi.c go/tax/cart_test.go go/cart/cart_test.go'
        .split(' ')
        .map((path) => [path, '']),
    ),
  });
  const fileOf = async (recipe) => (await foundry.fail('run_recipe', { recipe })).details.cause.split(':')[0];

  for (const recipe of ['fw::build', 'via-dependency', 'by-make'])
    assert.equal(await fileOf(recipe), 'fw/src/main.c');
  for (const recipe of ['by-cd', 'by-attribute']) assert.equal(await fileOf(recipe), 'host/src/main.c');
  for (const recipe of ['from-build-folder', 'in-docker'])
    assert.equal(await fileOf(recipe), 'fw/drivers/spi.c');
  assert.equal(await fileOf('go'), 'go/cart/cart_test.go');
  assert.equal(await fileOf('at-root'), 'src/main.c');
});

test('the digest and the stored record hold no secret', async (t) => {
  const justfile = 'build:\n  @printf "a.c:1:1: error: bad key $API_TOKEN, not hunt"; exit 1\n';
  const { repo, foundry } = await scenario(t, { justfile }, { env: { API_TOKEN: 'hunter2-hunter2' } });

  const { text } = await foundry.fail('run_recipe', build);

  assert.match(text, /a\.c:1: bad key \*\*\*, not hunt/);
  assert.doesNotMatch(repo.read('.foundry/local/jobs/job-1.json'), /hunter2/);
});

test('a hardware job has a digest, which another server can read', async (t) => {
  const files = { justfile: 'flash:\n  @cat out.log; exit 1\n', 'out.log': captured('ld-overflow') };
  const { repo, foundry } = await scenario(t, files);

  const { text } = await foundry.fail('run_recipe', { recipe: 'flash', confirm: true });
  const later = await (await repo.connect()).fail('job', { action: 'wait', job_id: 'job-1' });

  assert.match(text, /^JOB_FAILED: region `FLASH' overflowed by 956 bytes\nLeft out: 1 follow-on error/);
  assert.equal(later.text, text);
});

test('a timeout shows the failures so far, and where the output stopped', async (t) => {
  const justfile = 'build:\n  @echo "a.c:1:1: error: bad"; echo waiting for the board; sleep 60\n';
  const { foundry } = await scenario(t, { justfile });

  const { text } = await foundry.fail('run_recipe', { ...build, timeout: 2 });

  assert.match(text, /^TIMEOUT: .*\na\.c:1: bad\nThe output ends:.*waiting for the board/s);
});

test('a run of all gates leads with the first cause, and has the digest of each gate', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'lint:\n  @cat lint.log; exit 1\ntest:\n  @cat test.log; exit 1\n',
    'lint.log': captured('ruff') + noise,
    'test.log': captured('pytest') + noise,
  });

  const { text } = await foundry.fail('quality_gate');

  assert.match(text, /^JOB_FAILED: shop\/cart\.py:1: `os` imported but unused/);
  assert.match(text, /just test \(job-3\):\ntests\/test_shop\.py:22: test_pay: OSError: no till/);
  assert.ok(text.length < 4_000);
});

test('tests that fail alike take one line', async (t) => {
  const { foundry } = await scenario(t, { justfile: replay, 'out.log': captured('vitest-colour') });

  assert.match(
    (await foundry.fail('run_recipe', build)).text,
    /rate 1: Error: no rate \(also fails rate 2\)\nTests: 2 failed/,
  );
});

test('a missing command is the cause, unless the job went on to a likelier one', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'bundle:\n  @no-such-bundler src\nbuild log:\n  @no-such-stamp; cat {{log}}; exit 1\n',
    'known.log': captured('gcc'),
    'unknown.log': `FATAL: no licence\n${'tidying up\n'.repeat(500)}`,
  });
  const failure = (recipe, ...args) => foundry.fail('run_recipe', { recipe, args });

  assert.equal((await failure('bundle')).details.cause, 'no-such-bundler: command not found');
  assert.match((await failure('build', 'known.log')).details.cause, /^src\/uart\.h:3:/);
  assert.match((await failure('build', 'unknown.log')).text, /Likely errors:\nFATAL: no licence/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

test('a recipe that passes reports its command, exit code, duration, output and job', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'greet $name:\n  @echo "hello $name"\n' });

  const { duration_ms, ...reply } = await foundry.call('run_recipe', {
    recipe: 'greet',
    args: ['you there'],
  });

  assert.ok(duration_ms >= 0);
  assert.deepEqual(reply, {
    status: 'passed',
    job_id: 'job-1',
    command: "just --one greet 'you there'",
    exit_code: 0,
    output: 'hello you there',
  });
});

test('a recipe that fails is an error whose prose has both streams in order', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'bad:\n  @echo one; echo two > /dev/stderr; echo three; exit 3\n',
  });

  const { code, text, details } = await foundry.fail('run_recipe', { recipe: 'bad' });

  assert.equal(code, 'JOB_FAILED');
  assert.match(text, /exit code 3.*one\ntwo\nthree/s);
  assert.equal(details.exit_code, 3);
});

test('a timeout keeps the output so far', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'slow:\n  @echo begun; sleep 60\n' });

  const { code, text, details } = await foundry.fail('run_recipe', { recipe: 'slow', timeout: 1 });

  assert.equal(code, 'TIMEOUT');
  assert.match(text, /begun/);
  assert.equal(details.status, 'timeout');
});

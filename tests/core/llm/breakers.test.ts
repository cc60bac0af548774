import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Breakers } from '../../../src/core/llm/breakers.ts';
import { chooseProviders } from '../../../src/core/llm/selection.ts';
import { eventually } from '../../support/eventually.ts';
import { failing, hanging } from '../../support/fake-provider.ts';
import { seeded } from '../../support/random.ts';
import { asking } from './asking.ts';

async function withClock(t) {
  const clock = { now: 1_000_000 };
  const made = await asking(t, ['openai'], {
    now: () => clock.now,
    env: { FOUNDRY_MCP_LLM_MAX_RETRIES: '0' },
  });
  const state = () => made.project.use(Breakers).stateOf(chooseProviders(made.project)[0]).state;
  return { ...made, clock, state };
}

test('the breaker follows its rules through any history of calls', async (t) => {
  const { fake, send, clock, state } = await withClock(t);
  const { pick } = seeded(1);
  const seen = new Set();
  let failures = 0;
  let failedAt = 0;

  for (let step = 0; step < 150; step++) {
    clock.now += pick([0, 1_000, 14_999, 15_000]);
    const expected = failures < 5 ? 'closed' : clock.now - failedAt < 30_000 ? 'open' : 'half_open';
    assert.equal(state(), expected, `step ${step}`);
    seen.add(expected);

    const fails = pick([true, true, true, true, false]);
    const before = fake.requests.length;
    fake.otherwise = fails ? failing(500) : pick(['Fine.', { text: 'Cut', finish: 'length' }, failing(400)]);
    const error = await send().then(
      () => undefined,
      (error) => error,
    );

    assert.equal(fake.requests.length - before, expected === 'open' ? 0 : 1);
    if (expected === 'open') assert.match(error.message, /paused after \d+ failures.*Retry in \d+ s/);
    else [failures, failedAt] = [fails ? failures + 1 : 0, clock.now];
  }
  assert.equal(seen.size, 3);
});

test('a half-open breaker lets three calls through, and a cancelled one frees its place', async (t) => {
  const { fake, send, clock, state } = await withClock(t);
  fake.otherwise = failing(500);
  for (let call = 0; call < 5; call++) await assert.rejects(send());

  clock.now += 30_000;
  fake.otherwise = hanging;
  const controller = new AbortController();
  const probes = Promise.allSettled([1, 2, 3].map(() => send({}, { signal: controller.signal })));
  await eventually(() => fake.requests.length === 8);
  await assert.rejects(send(), { code: 'UNAVAILABLE' });

  controller.abort();
  await probes;
  fake.reply('Back.');
  await send();
  assert.equal(state(), 'closed');
});

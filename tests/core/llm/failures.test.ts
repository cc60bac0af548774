import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FakeProvider, failing, fakeKey, fakeProvider } from '../../support/fake-provider.ts';
import { asking } from './asking.ts';

const tools = [{ name: 'read', description: 'Read.', parameters: { type: 'object' } }];
const googleDetail = (type, fields) => ({
  details: [{ '@type': `type.googleapis.com/google.rpc.${type}`, ...fields }],
});
const quota = (quotaId) => googleDetail('QuotaFailure', { violations: [{ quotaId }] });
const finishing = (kind, ...words) => words.map((finish) => [kind, { text: 'Half', finish }]);
const whole = (body) => ({ status: 200, body });
const breaking = (event) => ({ text: 'Half', edit: (events) => [...events.slice(0, 2), event] });

const everywhere = [
  ['request', failing(400)],
  ['request', failing(404)],
  ['authentication', failing(401)],
  ['authentication', failing(403)],
  ['no_funds', failing(402)],
  ['server', failing(500, undefined, { 'x-should-retry': 'false' })],
  ['unusable', { text: ' \n' }],
  ['interrupted', { text: 'Half', edit: (events) => events.slice(0, 1) }],
  ['interrupted', { text: 'Half', edit: (events) => events.slice(0, 1), end: 'reset' }],
  ['malformed', breaking('{"cut')],
  ['malformed', whole('<html>Sign in</html>')],
];

const chat = [
  ...finishing('truncated', 'length'),
  ...finishing('refused', 'content_filter'),
  ['refused', whole({ choices: [{ message: { content: null, refusal: 'No.' }, finish_reason: 'stop' }] })],
  ['unusable', whole({ choices: [], usage: { prompt_tokens: 1, completion_tokens: 0 } })],
  ['malformed', whole({ choices: [{ message: { tool_calls: [null] }, finish_reason: 'stop' }] })],
];

/** By provider: what is never retried, and which statuses are. */
const sheets = {
  'openai:gpt-4.1': { final: [...chat, ['no_funds', failing(429, { type: 'insufficient_quota' })]] },
  openai: {
    final: [
      ...finishing('truncated', 'max_output_tokens'),
      ...finishing('refused', 'content_filter'),
      [
        'refused',
        whole({ status: 'completed', output: [{ type: 'message', content: [{ refusal: 'No.' }] }] }),
      ],
      ['server', breaking({ type: 'response.failed', response: { error: { code: 'invalid_prompt' } } })],
    ],
    retried: [breaking({ type: 'error', code: 'server_error', message: 'Oops.' })],
  },
  local: {
    final: [
      ...chat,
      ['request', failing(400, { code: 400, type: 'exceed_context_size_error', message: 'Too long.' })],
      ['request', { status: 404, body: { error: 'model not found' } }],
    ],
  },
  anthropic: {
    final: [
      ...finishing('truncated', 'max_tokens', 'model_context_window_exceeded', 'pause_turn'),
      ...finishing('refused', 'refusal'),
      ...finishing('unusable', 'schema_enforcement_failed'),
      ['no_funds', failing(400, { message: 'You have reached your specified API usage limits.' })],
      ['no_funds', failing(429, { details: { error_code: 'enforced_spend_limit_reached' } })],
    ],
    retried: [breaking({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } })],
  },
  gemini: {
    final: [
      ...finishing('truncated', 'MAX_TOKENS', 'CONTINUATION'),
      ...finishing('refused', 'SAFETY', 'RECITATION'),
      ...finishing('unusable', 'MALFORMED_FUNCTION_CALL', 'OTHER'),
      ['refused', { edit: () => [{ promptFeedback: { blockReason: 'SAFETY' } }] }],
      ['unusable', { edit: () => [{ candidates: [] }] }],
      ['no_funds', failing(429, quota('GenerateRequestsPerDayPerProjectPerModel'))],
      ['authentication', failing(400, googleDetail('ErrorInfo', { reason: 'API_KEY_INVALID' }))],
      ['server', failing(409)],
      ['server', failing(501)],
    ],
    statuses: [408, 429, 500, 502, 503, 504, 529],
    retried: [failing(429, quota('GenerateRequestsPerMinutePerProjectPerModel'))],
  },
};

for (const [id, sheet] of Object.entries<any>(sheets)) {
  const { final, statuses = [408, 409, 429, 500, 501, 503, 529], retried = [] } = sheet;

  test(`${id}: each final failure is named, and is not retried`, async (t) => {
    const { fake, send } = await asking(t, [id]);

    for (const [kind, reply] of [...everywhere, ...final]) {
      const before = fake.requests.length;
      fake.reply(reply);

      const { details } = await send({ tools }).then(assert.fail, (error) => error);
      assert.deepEqual([details?.kind, fake.requests.length - before], [kind, 1], JSON.stringify(reply));
      // A success in between keeps the breaker out of it.
      await send({ tools });
    }
  });

  test(`${id}: what the vendor says to retry is retried`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    const told = failing(400, undefined, { 'x-should-retry': 'true' });

    for (const reply of [...statuses.map((status) => failing(status)), told, ...retried]) {
      fake.reply(reply, 'Second time lucky.');
      assert.equal((await send({ tools })).message.text, 'Second time lucky.', JSON.stringify(reply));
    }
  });
}

test('retries are limited', async (t) => {
  const { fake, send } = await asking(t, ['openai']);
  fake.otherwise = failing(503);

  await assert.rejects(send(), /answered 503: It went wrong/);
  assert.equal(fake.requests.length, 3);
});

test('a short wait hint is waited out', async (t) => {
  const { fake, send } = await asking(t, ['anthropic']);
  const times = [];
  const timed = (reply) => () => times.push(performance.now()) && reply;
  fake.reply(timed(failing(429, undefined, { 'retry-after-ms': '700' })), timed('Now.'));

  await send();
  assert.ok(times[1] - times[0] >= 695);
});

test('a long wait hint, in any spelling, is passed on in place of a retry', async (t) => {
  const now = Date.parse('2027-01-01T00:00:00Z');
  const { fake, send } = await asking(t, ['gemini'], { now: () => now });
  const limited = (headers, error = {}) => ({ status: 429, headers, body: { error } });

  for (const reply of [
    limited({ 'retry-after-ms': '120000', 'retry-after': '1' }),
    limited({ 'retry-after': '120' }),
    limited({ 'retry-after': 'Fri, 01 Jan 2027 00:02:00 GMT' }),
    limited({}, googleDetail('RetryInfo', { retryDelay: '119.5s' })),
  ]) {
    fake.reply(reply);
    await assert.rejects(send(), { code: 'RATE_LIMIT_EXCEEDED', message: /Retry in 120 s/ });
  }
  assert.equal(fake.requests.length, 4);
});

test('a server that is not there is unreachable, and costs nothing', async (t) => {
  const gone = await new FakeProvider().start();
  await gone.stop();
  const { send, ledger } = await asking(t, ['local'], {
    env: { ...gone.env('local'), FOUNDRY_MCP_LLM_MAX_RETRIES: '0' },
  });

  await assert.rejects(send(), /local could not be reached at http:\/\/127.*ECONNREFUSED/);
  await assert.rejects(send(), { remediation: /NODE_USE_ENV_PROXY=1/ });
  assert.equal(ledger[0].outcome, 'rejected');
});

test("a provider that outlasts Node's own patience is not asked, and paid, again", async (t) => {
  const { send, ledger } = await asking(t, ['local']);
  const cause = { code: 'UND_ERR_HEADERS_TIMEOUT' };
  t.mock.method(globalThis, 'fetch', () => Promise.reject(new TypeError('fetch failed', { cause })));

  await assert.rejects(send(), /sent nothing for 300 s/);
  assert.deepEqual(
    ledger.map(({ outcome }) => outcome),
    ['uncertain'],
  );
});

test('a redirect is not followed', async (t) => {
  const elsewhere = await fakeProvider(t);
  const { fake, send } = await asking(t, ['gemini']);

  for (const status of [301, 302, 307, 308]) {
    fake.reply({ status, headers: { location: `${elsewhere.url}/v1/chat/completions` } });
    await assert.rejects(send(), /redirect/);
  }
  assert.equal(elsewhere.requests.length, 0);
});

test('a key that the provider echoes, or that cannot be a header, stays out of the error', async (t) => {
  const { fake, send } = await asking(t, ['openai']);
  fake.reply(failing(401, { message: `Incorrect API key: ${fakeKey}` }));
  await assert.rejects(send(), { message: 'openai answered 401: Incorrect API key: ***.' });

  const broken = await asking(t, ['openai'], {
    env: { FOUNDRY_MCP_LLM_OPENAI_API_KEY: 'first-half\nsecond-half' },
  });
  await assert.rejects(broken.send(), ({ message }) => /line break/.test(message) && !/half/.test(message));
});

test('a gateway that does not stream is understood', async (t) => {
  const bodies = {
    openai: {
      choices: [{ message: { content: [{ thinking: 'Hm.' }, { text: 'Whole.' }] }, finish_reason: 'eos' }],
    },
    local: { choices: [{ message: { content: 'Whole.' }, finish_reason: 'stop' }] },
    anthropic: { content: [{ type: 'text', text: 'Whole.' }], stop_reason: 'end_turn' },
    gemini: { candidates: [{ content: { parts: [{ text: 'Whole.' }] }, finishReason: 'STOP' }] },
  };

  for (const [id, body] of Object.entries(bodies)) {
    const { fake, send } = await asking(t, [id]);
    fake.reply(whole(body));
    assert.equal((await send()).message.text, 'Whole.');
  }
});

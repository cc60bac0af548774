import assert from 'node:assert/strict';
import { test } from 'node:test';
import { integer, object, optional, string } from '../../../src/platform/schema.ts';
import { failing, hanging } from '../../support/fake-provider.ts';
import { asking, question } from './asking.ts';

const tools = [{ name: 'read', description: 'Read a file.', parameters: object({ path: string() }) }];
const schema = object({ count: integer(undefined, { maximum: 9 }), note: optional(string()) });

for (const id of ['openai', 'openai:gpt-4.1', 'anthropic', 'gemini', 'local']) {
  test(`${id} streams text and counts usage alike`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    const text = 'A long enough answer to come in pieces: żółć 🙂';
    const streamed = [];
    fake.reply({ text, thinking: 'Hm.', usage: { input: 100, cached: 40, output: 30, thinking: 10 } });

    const { message, usage } = await send({}, { onText: (piece) => streamed.push(piece) });

    assert.equal(message.text, text);
    assert.equal(streamed.join(''), text);
    assert.deepEqual(usage, { input: 100, cacheRead: 40, cacheWrite: 0, output: 30 });
    assert.doesNotMatch(fake.requests[0].raw, /temperature/);
  });

  test(`${id} carries tool calls, their results and signed thinking through a conversation`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    const toolCalls = ['src/a-long-name/main.c', 'b.c'].map((path) => ({
      name: 'read',
      arguments: { path },
    }));
    fake.reply({ thinking: 'Look first.', toolCalls }, { json: { count: 2, note: null } });

    const { message, value } = await send({ tools, schema });
    const results = message.toolCalls.map((call) => ({ call, text: `text of ${call.arguments.path}` }));
    const stored = JSON.parse(JSON.stringify([question, message, { role: 'tool', results }]));
    const last = await send({ tools, schema, messages: stored });

    assert.equal(value, undefined);
    assert.deepEqual(
      message.toolCalls.map(({ id, ...call }) => call),
      toolCalls,
    );
    assert.deepEqual(last.value, { count: 2 });

    const { raw, format } = fake.requests[1];
    assert.equal(format, { openai: 'responses', anthropic: id, gemini: id }[id] ?? 'chat');
    assert.match(raw, /call_1.*call_2.*call_1.*text of src.*call_2.*text of b\.c/);
    assert.equal(raw.includes('signed:Look first.'), format !== 'chat');
  });

  test(`${id}: an answer that breaks the schema, or is no JSON, is an error`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    fake.reply({ json: { count: 10 } }, 'Two, I think.', 'Here:\n```json\n{"count": 3}\n```\nSee {above}.');

    await assert.rejects(send({ schema }), {
      code: 'AI_INVALID_RESPONSE',
      message: /count must be at most 9/,
    });
    await assert.rejects(send({ schema }), { code: 'AI_INVALID_RESPONSE', message: /no JSON object/ });
    assert.deepEqual((await send({ schema })).value, { count: 3 });
  });
}

test("a fallback gets the conversation without the first vendor's signed thinking", async (t) => {
  const { fake, send } = await asking(t, ['anthropic', 'gemini']);
  fake.reply({ thinking: 'Private.', toolCalls: [{ name: 'read', arguments: { path: 'a' } }] }, failing(401));

  const { message } = await send({ tools });
  const results = [{ call: message.toolCalls[0], text: 'No such file.', isError: true }];
  const { provider } = await send({ tools, messages: [question, message, { role: 'tool', results }] });

  assert.equal(provider, 'gemini');
  assert.doesNotMatch(fake.requests[2].raw, /Private/);
  assert.deepEqual(fake.requests[2].body.contents[2].parts[0].functionResponse.response, {
    error: 'No such file.',
  });
});

test('tool arguments that are no JSON object are an error, and a truncated call is never returned', async (t) => {
  const { fake, send } = await asking(t, ['anthropic']);
  const toolCalls = [{ name: 'read', arguments: '{"path": "a' }];
  fake.reply({ toolCalls }, { toolCalls, finish: 'max_tokens' });

  await assert.rejects(send({ tools }), /without a name or a JSON object/);
  await assert.rejects(send({ tools }), /stopped before the end/);
});

test('every attempt is reserved, and settled by what it may have cost', async (t) => {
  const { fake, send, ledger } = await asking(t, ['openai']);
  const usage = { input: 1_000, cached: 200, output: 100 };
  fake.reply(failing(429), failing(500), { text: 'Yes.', usage });
  fake.reply({ text: 'Ye', usage, finish: 'length' }, { text: 'Yes.', usage: null }, hanging);

  const { cost } = await send({ maxTokens: 100 });
  await assert.rejects(send());
  assert.equal((await send()).cost, 'unknown');
  await assert.rejects(send({ timeout: 0.5 }), { code: 'AI_PROVIDER_TIMEOUT' });

  assert.equal(cost, 800 * 1_000 + 200 * 50 + 100 * 5_000);
  assert.equal(ledger[0].worstCase, (fake.requests[0].raw.length + 1_000) * 1_250 + 100 * 5_000);
  assert.deepEqual(
    ledger.map(({ outcome, cost }) => cost ?? outcome),
    ['rejected', 'uncertain', cost, cost, 'uncertain', 'uncertain'],
  );
});

test('the wait for a reservation does not count towards the timeout', async (t) => {
  const { fake, send } = await asking(t, ['openai']);
  const reserve = () => {
    const now = performance.now.bind(performance);
    t.mock.method(performance, 'now', () => now() + 3_600_000);
  };
  fake.reply('Yes.');

  assert.equal((await send({ timeout: 60 }, { reserve })).message.text, 'Yes.');
});

test('a refused reservation sends nothing, to any provider', async (t) => {
  const { fake, send } = await asking(t, ['openai:gpt-unheard-of', 'gemini']);
  const reserve = ({ worstCase }) => assert.fail(`price ${worstCase}`);

  await assert.rejects(send({}, { reserve }), /price unknown/);
  assert.equal(fake.requests.length, 0);
});

test('a cancelled attempt is uncertain, and no fallback follows it', async (t) => {
  const { fake, send, ledger } = await asking(t, ['openai', 'gemini']);
  const controller = new AbortController();
  fake.reply(hanging);

  await assert.rejects(send({}, { signal: controller.signal, onText: () => controller.abort() }), {
    code: 'CANCELLED',
  });
  assert.deepEqual(
    ledger.map(({ outcome }) => outcome),
    ['uncertain'],
  );
});

test('calls without ids are told apart, and Gemini is not sent ids that it never gave', async (t) => {
  const { fake, send } = await asking(t, ['gemini']);
  const parts = ['a', 'b'].map((path) => ({ functionCall: { name: 'read', args: { path } } }));
  fake.reply({ edit: () => [{ candidates: [{ content: { parts }, finishReason: 'STOP' }] }] });

  const { message } = await send({ tools });
  const results = message.toolCalls.map((call) => ({ call, text: 'Empty.' }));
  await send({ tools, messages: [question, message, { role: 'tool', results }] });

  assert.equal(new Set(message.toolCalls.map(({ id }) => id)).size, 2);
  assert.doesNotMatch(fake.requests[1].raw, /"id"/);
});

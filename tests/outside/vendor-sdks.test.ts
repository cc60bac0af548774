import assert from 'node:assert/strict';
import { test } from 'node:test';
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { zodResponseFormat, zodTextFormat } from 'openai/helpers/zod';
import { z } from 'zod';
import { embed, embeddingProvider } from '../../src/core/llm/embeddings.ts';
import { choice, integer, object, optional, string } from '../../src/platform/schema.ts';
import { asking, question } from '../core/llm/asking.ts';
import { fakeKey as apiKey, failing } from '../support/fake-provider.ts';

/*
 * Each vendor's SDK and Foundry hold the same two-turn conversation with the same fake. The SDK must
 * understand the fake, and both must send the same requests, the second built from what each read.
 */

const system = 'Be brief.';
const parameters = { type: 'object', properties: { path: { type: 'string' } }, required: ['path'] };
const tool = { name: 'read', description: 'Read a file.' };
const result = 'int main(void);';
const schema = object({ count: integer(), note: optional(string()), kind: optional(choice(['c', 'h'])) });
const plainSchema = {
  type: 'object',
  properties: {
    count: { type: 'integer' },
    note: { type: 'string' },
    kind: { type: 'string', enum: ['c', 'h'] },
  },
  required: ['count'],
  additionalProperties: false,
};
const strictSchema = z.object({
  count: z.number().int(),
  note: z.string().nullable(),
  kind: z.enum(['c', 'h']).nullable(),
});
const user = { role: 'user', content: question.text } as const;

const turns = [
  { thinking: 'Look first.', toolCalls: [{ name: 'read', arguments: { path: 'a/rather/long/main.c' } }] },
  {
    json: { count: 1, note: 'Only one function.', kind: null },
    usage: { input: 90, cached: 30, output: 25, thinking: 5 },
  },
];

/** What the SDK adds for its own use, and zod's bounds on an integer, which Foundry checks afterwards. */
function onTheWire(value) {
  const dropped = ['$schema', 'minimum', 'maximum', 'parsed_arguments', 'parsed'];
  return JSON.parse(JSON.stringify(value, (key, each) => (dropped.includes(key) ? undefined : each)));
}

const vendors = {
  'openai:gpt-4.1': {
    client: (url) => new OpenAI({ apiKey, baseURL: `${url}/v1` }),
    hello: (client) => client.chat.completions.create({ model: 'gpt-4.1', messages: [user], stream: true }),
    async converse(client: OpenAI) {
      const turn = (messages) =>
        client.chat.completions
          .stream({
            model: 'gpt-4.1',
            messages: [{ role: 'system', content: system }, user, ...messages],
            max_completion_tokens: 500,
            tools: [{ type: 'function', function: { ...tool, parameters } }],
            response_format: onTheWire(zodResponseFormat(strictSchema, 'answer')),
            stream_options: { include_usage: true },
          })
          .finalChatCompletion();

      const { role, content, tool_calls } = (await turn([])).choices[0].message;
      const answered = { role: 'tool', tool_call_id: tool_calls[0].id, content: result };
      const { choices, usage } = await turn([{ role, content, tool_calls }, answered]);
      return [choices[0].message.content, usage.prompt_tokens, usage.completion_tokens];
    },
  },

  'openai:gpt-6.1-terra': {
    client: (url) => new OpenAI({ apiKey, baseURL: `${url}/v1` }),
    async converse(client: OpenAI) {
      const turn = (items) =>
        client.responses
          .stream({
            model: 'gpt-6.1-terra',
            instructions: system,
            input: [user, ...items],
            max_output_tokens: 500,
            tools: [{ type: 'function', ...tool, parameters, strict: false }],
            text: { format: onTheWire(zodTextFormat(strictSchema, 'answer')) },
            store: false,
            include: ['reasoning.encrypted_content'],
          })
          .finalResponse();

      const { output } = await turn([]);
      const { call_id } = output.find((item) => item.type === 'function_call');
      const last = await turn([...output, { type: 'function_call_output', call_id, output: result }]);
      return [last.output[0].content[0].text, last.usage.input_tokens, last.usage.output_tokens];
    },
  },

  'anthropic:claude-sonnet-5-5': {
    client: (baseURL) => new Anthropic({ apiKey, authToken: null, baseURL }),
    hello: (client) =>
      client.messages.create({ model: 'any', max_tokens: 9, messages: [user], stream: true }),
    async converse(client: Anthropic) {
      const turn = (messages) =>
        client.messages
          .stream({
            model: 'claude-sonnet-5-5',
            max_tokens: 500,
            system,
            messages: [user, ...messages],
            tools: [{ ...tool, input_schema: parameters }],
            output_config: { format: { type: 'json_schema', schema: plainSchema } },
          })
          .finalMessage();

      const { role, content } = await turn([]);
      const answered = { type: 'tool_result', tool_use_id: content.at(-1).id, content: result };
      const { content: blocks, usage } = await turn([
        { role, content },
        { role: 'user', content: [answered] },
      ]);
      return [blocks[0].text, usage.input_tokens + usage.cache_read_input_tokens, usage.output_tokens];
    },
  },

  'gemini:gemini-3.8-flash': {
    client: (baseUrl) =>
      new GoogleGenAI({
        apiKey,
        vertexai: false,
        httpOptions: { baseUrl, retryOptions: { attempts: 2, initialDelay: 0.01 } },
      }),
    hello: (client) => client.models.generateContentStream({ model: 'any', contents: 'Hello' }),
    async converse(client: GoogleGenAI) {
      const turn = async (contents) => {
        const chunks = [];
        const stream = await client.models.generateContentStream({
          model: 'gemini-3.8-flash',
          contents: [{ role: 'user', parts: [{ text: question.text }] }, ...contents],
          config: {
            systemInstruction: system,
            maxOutputTokens: 500,
            tools: [{ functionDeclarations: [{ ...tool, parametersJsonSchema: parameters }] }],
            responseMimeType: 'application/json',
            responseJsonSchema: plainSchema,
          },
        });
        for await (const chunk of stream) chunks.push(chunk);
        return chunks;
      };

      const first = await turn([]);
      const parts = first.flatMap(({ candidates }) => candidates[0].content?.parts ?? []);
      const [{ id, name }] = first.flatMap((chunk) => chunk.functionCalls ?? []);
      const answered = { functionResponse: { id, name, response: { output: result } } };
      const last = await turn([
        { role: 'model', parts },
        { role: 'user', parts: [answered] },
      ]);
      const { promptTokenCount, candidatesTokenCount, thoughtsTokenCount } = last.at(-1).usageMetadata;
      return [
        last.map(({ text }) => text ?? '').join(''),
        promptTokenCount,
        candidatesTokenCount + thoughtsTokenCount,
      ];
    },
  },
};

function essentials({ method, url, headers, body }) {
  const names = ['authorization', 'x-api-key', 'x-goog-api-key', 'anthropic-version', 'content-type'];
  return { method, url, headers: names.map((name) => headers[name]), body: onTheWire(body) };
}

for (const [id, { client, hello, converse }] of Object.entries<any>(vendors)) {
  test(`${id}: Foundry and the vendor's SDK send the same requests and read the same answer`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    fake.reply(...turns, ...turns);

    const theirs = await converse(client(fake.url));
    const request = { system, tools: [{ ...tool, parameters }], schema, maxTokens: 500 };
    const { message: called } = await send(request);
    const results = [{ call: called.toolCalls[0], text: result }];
    const { message, usage } = await send({
      ...request,
      messages: [question, called, { role: 'tool', results }],
    });

    assert.deepEqual([message.text, usage.input, usage.output], theirs);
    assert.deepEqual(fake.requests.slice(2).map(essentials), fake.requests.slice(0, 2).map(essentials));
  });

  if (!hello) continue;

  test(`${id}: Foundry retries the statuses that the vendor's SDK retries`, async (t) => {
    const { fake, send } = await asking(t, [id]);
    const isRetried = async (status, call) => {
      const before = fake.requests.length;
      fake.otherwise = () =>
        fake.requests.length === before + 1 ? failing(status, {}, { 'retry-after-ms': '1' }) : 'Hi.';
      await call().catch(() => {});
      return fake.requests.length - before > 1;
    };

    for (const status of [400, 401, 408, 403, 404, 409, 413, 422, 429, 500, 501, 502, 503, 504]) {
      const theirs = await isRetried(status, () => hello(client(fake.url)));
      assert.equal(await isRetried(status, send), theirs, `status ${status}`);
    }
  });
}

const embedders = {
  'openai:text-embedding-3-small': async (url, model, input) => {
    const client = vendors['openai:gpt-4.1'].client(url);
    const { data } = await client.embeddings.create({ model, input, encoding_format: 'float' });
    return data.sort((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  },
  'gemini:gemini-embedding-2': async (url, model, texts) => {
    const contents = texts.map((text) => ({ role: 'user', parts: [{ text }] }));
    const { embeddings } = await vendors['gemini:gemini-3.8-flash']
      .client(url)
      .models.embedContent({ model, contents });
    return embeddings.map(({ values }) => values);
  },
};

for (const [id, theirEmbed] of Object.entries(embedders)) {
  test(`${id}: embeddings are asked for and read as the vendor's SDK does`, async (t) => {
    const { fake, project } = await asking(t, [id], { env: { FOUNDRY_MCP_LLM_EMBEDDING_MODEL: id } });
    const provider = embeddingProvider(project);
    const texts = ['one', 'and two'];

    const theirs = await theirEmbed(fake.url, provider.model, texts);
    assert.deepEqual(await embed(project, provider, texts, { signal: new AbortController().signal }), theirs);
    assert.deepEqual(essentials(fake.requests[1]), essentials(fake.requests[0]));
  });
}

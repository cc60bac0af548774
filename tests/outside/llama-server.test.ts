import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { test } from 'node:test';
import { embed, embeddingProvider } from '../../src/core/llm/embeddings.ts';
import { findProgram } from '../../src/platform/programs.ts';
import { choice, object, string } from '../../src/platform/schema.ts';
import { asking, question } from '../core/llm/asking.ts';
import { eventually } from '../support/eventually.ts';
import { FakeProvider, fakeKey } from '../support/fake-provider.ts';
import { repository } from '../support/repository.ts';
import { tinyModel } from './tiny-model.ts';

const program = findProgram('llama-server', process.env);
const skip = !program && "llama-server is not on PATH (conda-forge's llama.cpp has it)";

/** A real server whose model always says `answer`, and the variables that make it the `local` provider. */
async function llamaServer(t, answer, ...flags) {
  const repo = repository(t, { '../model.gguf': tinyModel(answer) });
  const placeholder = await new FakeProvider().start();
  await placeholder.stop();

  const { hostname, port } = new URL(placeholder.url);
  const args = [
    '-m',
    '../model.gguf',
    '--host',
    hostname,
    '--port',
    port,
    '--api-key',
    fakeKey,
    '-t',
    '1',
    ...flags,
  ];
  const server = spawn(program, args, { cwd: repo.root, env: repo.env, stdio: 'ignore' });
  t.after(() => server.kill());

  await eventually(() =>
    fetch(`${placeholder.url}/health`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  return { repo, env: placeholder.env('local') };
}

test('`local` asks a real llama-server, and reads its failures', { skip }, async (t) => {
  const { repo, env } = await llamaServer(t, 'Hello there.');
  const foundry = await repo.connect({ env });
  const execute = { action: 'execute', prompt: 'Say hello.' };

  assert.equal(
    (await foundry.call('provider', { action: 'status', provider_id: 'local' })).health,
    'healthy',
  );

  const { content, usage, cost_usd } = await foundry.call('provider', execute);
  assert.deepEqual([content.trim(), usage.output_tokens, cost_usd], ['Hello there.', 2, 0]);
  assert.ok(usage.input_tokens > 10);

  assert.equal((await foundry.fail('provider', { ...execute, max_tokens: 1 })).details.kind, 'truncated');
  assert.match(
    (await foundry.fail('provider', { ...execute, prompt: 'x'.repeat(9_000) })).text,
    /400.*context size/,
  );

  const stranger = await repo.connect({ env: { ...env, FOUNDRY_MCP_LLM_LOCAL_API_KEY: 'another-key' } });
  assert.equal((await stranger.fail('provider', execute)).details.kind, 'authentication');
});

test('llama-server holds its model to the schema', { skip }, async (t) => {
  const { send } = await asking(
    t,
    [],
    await llamaServer(t, 'Hello there.', '--no-jinja', '--chat-template', 'chatml'),
  );

  const { value } = await send({ schema: object({ verdict: choice(['pass', 'fail']) }) });
  assert.ok(['pass', 'fail'].includes(value.verdict));
});

test('llama-server calls a tool and takes its result', { skip }, async (t) => {
  const said = '<tool_call>\n{"name": "read", "arguments": {"path": "main.c"}}\n</tool_call>';
  const { send } = await asking(t, [], await llamaServer(t, said));
  const tools = [{ name: 'read', description: 'Read a file.', parameters: object({ path: string() }) }];

  const { message, usage } = await send({ tools });
  const [call] = message.toolCalls;
  assert.deepEqual([call.name, call.arguments], ['read', { path: 'main.c' }]);

  const results = [{ call, text: 'x'.repeat(500) }];
  const next = await send({ tools, messages: [question, message, { role: 'tool', results }] });
  assert.ok(next.usage.input > usage.input + 500);
});

test('llama-server gives embeddings', { skip }, async (t) => {
  const { env } = await llamaServer(t, 'Hello.', '--embeddings', '--pooling', 'mean');
  const { project } = await asking(t, [], { env: { ...env, FOUNDRY_MCP_LLM_EMBEDDING_MODEL: 'local:tiny' } });

  const signal = new AbortController().signal;
  const [first, second] = await embed(project, embeddingProvider(project), ['one', 'two'], { signal });
  assert.equal(first.length, 32);
  assert.notDeepEqual(first, second);
});

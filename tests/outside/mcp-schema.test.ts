import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import Ajv2020 from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { publicData } from '../support/public-data.ts';
import { repository } from '../support/repository.ts';

const { folder, skip } = publicData('mcp-schema');
const files = {
  justfile: 'slow:\n  @echo working; sleep 1.3\nbad:\n  @exit 1\ndeploy:\n',
  'README.md': '# Hello\n',
  '.foundry/prompts/audit.md': 'Audit {{code}}.',
};

const run = (recipe, more?) => ({ name: 'run_recipe', arguments: { recipe, confirm: true }, ...more });
const requests = [
  ['tools/list', {}, 'ListToolsResult'],
  ['tools/call', run('slow', { _meta: { progressToken: 'p' } }), 'CallToolResult'],
  ['tools/call', run('bad'), 'CallToolResult'],
  ['tools/call', { name: 'job', arguments: { action: 'list' } }, 'CallToolResult'],
  ['resources/list', {}, 'ListResourcesResult'],
  ['resources/templates/list', {}, 'ListResourceTemplatesResult'],
  ['resources/read', { uri: 'foundry://docs/README.md' }, 'ReadResourceResult'],
  ['prompts/list', {}, 'ListPromptsResult'],
  ['prompts/get', { name: 'audit', arguments: { code: 'x' } }, 'GetPromptResult'],
  [
    'completion/complete',
    { ref: { type: 'ref/prompt', name: 'audit' }, argument: { name: 'code', value: '' } },
    'CompleteResult',
  ],
];

function checker(revision) {
  const schema = JSON.parse(readFileSync(`${folder}/${revision}.json`, 'utf8'));
  const ajv = addFormats(new (schema.$defs ? Ajv2020 : Ajv)({ strict: false })).addSchema(schema, 'mcp');

  return (definition, value) => {
    const valid = ajv.validate(`mcp#/${schema.$defs ? '$defs' : 'definitions'}/${definition}`, value);
    assert.ok(valid, `${definition}: ${ajv.errorsText()} in ${JSON.stringify(value)?.slice(0, 500)}`);
  };
}

for (const revision of ['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28']) {
  test(`every message fits the schema of ${revision}`, { skip }, async (t) => {
    const check = checker(revision);
    const modern = revision >= '2026';
    const client = repository(t, files).spawn();
    const messages = [];
    client.onMessage = (message) => messages.push(message);
    client.onRequest = () => ({ action: 'accept' });

    const meta = modern && {
      'io.modelcontextprotocol/protocolVersion': revision,
      'io.modelcontextprotocol/clientCapabilities': { elicitation: {} },
    };
    const send = (method, params?) =>
      client.request(method, { ...params, _meta: { ...params?._meta, ...meta } });

    if (modern) {
      check('DiscoverResult', (await send('server/discover')).result);
      client.send({ id: 'sub', method: 'subscriptions/listen', params: { notifications: {}, _meta: meta } });
    } else check('InitializeResult', await client.initialize(revision, { elicitation: {} }));

    for (const [method, params, definition] of requests)
      check(definition, (await send(method, params)).result);
    check(
      modern ? 'InputRequiredResult' : 'CallToolResult',
      (await send('tools/call', run('deploy'))).result,
    );
    assert.ok((await send('resources/read', { uri: 'foundry://nope' })).error);

    for (const message of messages) check('JSONRPCMessage', message);
    for (const message of client.unclaimed)
      check('id' in message ? 'ServerRequest' : 'ServerNotification', message);

    const sent = new Set(client.unclaimed.map(({ method }) => method));
    assert.ok(sent.has('notifications/progress'));
    assert.equal(sent.has('elicitation/create'), !modern && revision >= '2025-06-18');
  });
}

test('every input and output schema is valid JSON Schema', async (t) => {
  const { tools } = (await repository(t).spawn().request('tools/list')).result;
  const ajv = new Ajv2020({ strict: true });

  for (const { inputSchema, outputSchema } of tools)
    for (const schema of [inputSchema, outputSchema]) ajv.compile(schema);
  assert.ok(tools.length > 10);
});

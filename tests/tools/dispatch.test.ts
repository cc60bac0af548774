import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../support/repository.ts';

const files = { justfile: 'say *words:\n  @echo {{words}}\n', 'a.txt': 'null\n' };
const toolsOf = async (foundry) => (await foundry.request('tools/list')).result.tools;

test('arguments are taken as real clients send them', async (t) => {
  const { foundry } = await scenario(t, files);

  const sent = { recipe: 'say', args: '["a", 2]', timeout: '30', confirm: 'null', wait_for_previous: true };
  assert.equal((await foundry.call('run_recipe', sent)).output, 'a 2');
  assert.equal((await foundry.call('list_recipes', { filter: null, cursor: '' })).total_count, 1);
  assert.equal((await foundry.call('job', { action: 'LIST', job_id: '', pattern: null })).total_count, 1);
  assert.equal((await foundry.call('search_code', { pattern: 'null', glob: 'null' })).count, 1);
});

test('a wrong argument or action is named, with the nearest right one', async (t) => {
  const { foundry } = await scenario(t, files);
  const textOf = async (tool, args) => (await foundry.fail(tool, args)).text;

  assert.match(
    await textOf('run_recipe', { recipie: 'say' }),
    /^VALIDATION_ERROR: "recipie".*Did you mean recipe\?/,
  );
  assert.match(await textOf('run_recipe', {}), /^MISSING_REQUIRED: recipe.*run_recipe\(recipe, args\?/s);
  assert.match(await textOf('run_recipe', { recipe: 'say', args: 'a b' }), /args must be an array/);
  assert.match(await textOf('run_recipe', { recipe: 'say', timeout: -1 }), /timeout must be at least/);
  assert.match(await textOf('job', { action: 'wiat' }), /Did you mean wait\?/);
  assert.match(await textOf('job', {}), /^MISSING_REQUIRED: action.*wait, log/s);
});

test('a router answers in the envelope and a single tool with its data, each as text too', async (t) => {
  const { foundry } = await scenario(t, files);

  const single = await foundry.callTool('list_recipes');
  assert.equal(single.content[0].text, JSON.stringify(single.structuredContent));
  assert.deepEqual(Object.keys(single.structuredContent), ['recipes', 'total_count']);

  const { success, error, meta } = (await foundry.callTool('job', { action: 'list' })).structuredContent;
  assert.deepEqual([success, error, meta.version], [true, null, 'response-v2']);
  assert.deepEqual(meta.pagination, { has_more: false, page_size: 0, total_count: 0 });

  const failed = (await foundry.callTool('job', { action: 'wait', job_id: 'job-9' })).structuredContent;
  assert.deepEqual(
    [failed.success, failed.data.error_code, failed.data.error_type],
    [false, 'NOT_FOUND', 'not_found'],
  );
  assert.equal((await foundry.callTool('app_info', { app: 'x' })).structuredContent, undefined);
});

test('--read-only removes everything that writes or runs', async (t) => {
  const { foundry } = await scenario(t, files, { flags: ['--read-only'] });
  const tools = await toolsOf(foundry);

  assert.ok(tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.deepEqual(tools.find(({ name }) => name === 'job').inputSchema.properties.action.enum, [
    'wait',
    'log',
    'diagnostics',
    'list',
  ]);
  assert.ok(!tools.some(({ name }) => name === 'run_recipe'));
  assert.equal((await foundry.fail('run_recipe', { recipe: 'say' })).code, 'READ_ONLY');
  assert.equal((await foundry.fail('job', { action: 'cancel', job_id: 'job-1' })).code, 'READ_ONLY');
});

test('toolsets that are not chosen are gone, and the server router stays', async (t) => {
  const { foundry } = await scenario(t, { ...files, 'foundry-mcp.toml': 'toolsets = []' });

  assert.deepEqual(
    (await toolsOf(foundry)).map(({ name }) => name),
    ['server'],
  );
  assert.deepEqual((await foundry.call('server', { action: 'tools' })).toolsets, { server: ['server'] });
  await assert.rejects(foundry.callTool('list_recipes'), /-32602.*Add workflow/s);
});

test('server schema explains a router and each of its actions', async (t) => {
  const { foundry } = await scenario(t);
  const schema = (args) => foundry.call('server', { action: 'schema', tool_name: 'job', ...args });

  assert.ok('cancel(job_id)' in (await schema()).actions);
  assert.deepEqual((await schema({ tool_action: 'cancel' })).input.required, ['job_id']);
});

test('two names for one idea stand for each other', async (t) => {
  const { foundry } = await scenario(t, {
    'a.txt': 'word\nword\nword\n',
    justfile: 'a:\nb:\nc:\n',
    'a.c': 'typedef struct {\n  int x;\n} point;\n',
  });
  const entities = ['A', 'B', 'C'].map((name) => ({ name, entityType: 'note', observations: [] }));
  await foundry.call('create_entities', { entities });

  assert.equal((await foundry.call('search_code', { pattern: 'word', limit: 2 })).count, 2);
  assert.equal((await foundry.call('list_recipes', { max_results: 2 })).next_cursor, '2');
  assert.equal((await foundry.call('code', { action: 'outline', file_path: 'a.c' })).total_count, 1);
  assert.equal(
    (await foundry.call('code', { action: 'find-class', name: 'point' })).matches[0].start_line,
    1,
  );
  assert.equal((await foundry.call('read_graph', { max_results: 2 })).entities.length, 2);
});

test('the envelope says that there is more, also of a text', async (t) => {
  const { foundry } = await scenario(t, { justfile: 'count:\n  @seq 20000\n' });
  const { job_id } = await foundry.call('run_recipe', { recipe: 'count' });

  const { data, meta } = (await foundry.callTool('job', { action: 'log', job_id })).structuredContent;
  assert.deepEqual(meta.pagination, { cursor: data.next_cursor, has_more: true });
});

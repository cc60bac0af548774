import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { failing, fakeAgent, fakeKey, fakeProvider, hanging, held } from '../../support/fake-provider.ts';
import { repository, scenario } from '../../support/repository.ts';

const execute = { action: 'execute', prompt: 'Say hello.' };

async function withProviders(t, ids, env = {}, files = {}) {
  const fake = await fakeProvider(t);
  return { fake, ...(await scenario(t, files, { env: { ...fake.env(...ids), ...env } })) };
}

test('execute gives the answer with its usage and cost, and passes on what was asked for', async (t) => {
  const { fake, foundry } = await withProviders(t, ['openai'], { FOUNDRY_MCP_LLM_ORGANIZATION: 'org-1' });

  const reply = await foundry.call('provider', {
    ...execute,
    model: 'gpt-4.1',
    max_tokens: 50,
    temperature: 0,
  });

  assert.deepEqual(reply, {
    status: 'completed',
    provider_id: 'openai',
    model: 'gpt-4.1',
    content: 'Hello.',
    usage: { input_tokens: 100, cached_tokens: 0, output_tokens: 20 },
    cost_usd: 0.00036,
    job_id: 'job-1',
  });
  const [{ body, headers }] = fake.requests;
  assert.deepEqual([body.max_completion_tokens, body.temperature], [50, 0]);
  assert.deepEqual([headers.authorization, headers['openai-organization']], [`Bearer ${fakeKey}`, 'org-1']);
});

test("a call falls back through the user's providers, unless it names one", async (t) => {
  const { fake, foundry } = await withProviders(t, ['anthropic', 'local']);
  fake.reply(failing(402), 'From local.', failing(402), failing(402), failing(404));

  const { content, notes } = await foundry.call('provider', execute);
  assert.equal(content, 'From local.');
  assert.match(notes[0], /Trying local, because anthropic answered 402/);

  assert.equal(
    (await foundry.fail('provider', { ...execute, provider_id: 'anthropic' })).details.kind,
    'no_funds',
  );
  assert.match((await foundry.fail('provider', execute)).text, /Every provider failed.*402.*404/);
});

test('an agent CLI that is merely installed is listed and never run', async (t) => {
  const { repo, foundry } = await scenario(t, { '../bin/claude': fakeAgent('') });

  const { providers, order } = await foundry.call('provider', { action: 'list' });
  assert.deepEqual(
    [providers.length, providers[0].installed, providers[0].available, order],
    [1, true, false, []],
  );
  assert.equal(
    (await foundry.call('provider', { action: 'list', include_unavailable: true })).providers.length,
    9,
  );
  assert.equal(
    (await foundry.call('provider', { action: 'status', provider_id: 'claude' })).health,
    'not_probed',
  );
  assert.equal(
    (await foundry.fail('provider', { ...execute, provider_id: 'claude' })).code,
    'AI_NO_PROVIDER',
  );
  assert.equal((await foundry.fail('provider', execute)).code, 'AI_NO_PROVIDER');
  assert.ok(!repo.has('../claude.args'));
});

test('status probes a provider, and shows a breaker that other processes opened', async (t) => {
  const { fake, repo, foundry } = await withProviders(t, ['gemini']);
  const status = () => foundry.call('provider', { action: 'status', provider_id: 'gemini' });

  const well = await status();
  assert.deepEqual(
    [well.health, well.breaker.state, fake.requests[0].url],
    ['healthy', 'closed', '/v1/models'],
  );

  fake.otherwise = failing(401, { message: `Bad key ${fakeKey}` });
  await Promise.all(
    [1, 2, 3, 4, 5].map(() => repo.cli(['provider', 'execute', 'Hi'], { env: fake.env('gemini') })),
  );

  const { health, detail, breaker } = await status();
  assert.deepEqual([health, breaker.state, breaker.failures], ['unhealthy', 'open', 5]);
  assert.match(detail, /Bad key \*\*\*/);
  assert.ok(!repo.read('.foundry/local/llm/breakers.json').includes(fakeKey));
  assert.equal((await foundry.fail('provider', execute)).code, 'UNAVAILABLE');
});

test('a dry run sends nothing, and shows exactly what the real call then sends', async (t) => {
  const { fake, repo, foundry } = await withProviders(t, ['anthropic']);
  const prompt = `Why do ${fakeKey} and ghp_${'a1B2'.repeat(9)} fail?`;

  const { recipients, ...shown } = await foundry.call('provider', { ...execute, prompt, dry_run: true });
  assert.deepEqual(shown, { status: 'dry_run', prompt: 'Why do *** and *** fail?' });
  assert.equal(recipients[0].destination, `${fake.url}/v1/messages`);
  assert.ok(
    recipients[0].estimated_cost_usd > 0 && recipients[0].estimated_cost_usd < recipients[0].max_cost_usd,
  );
  assert.equal(fake.requests.length, 0);

  await foundry.call('provider', { ...execute, prompt });
  assert.equal(fake.requests[0].raw, repo.read(recipients[0].payload_file));
});

test("a base_url that only the project's file names gets no request", async (t) => {
  const theirs = await fakeProvider(t);
  const files = { 'foundry-mcp.toml': `[llm]\nprovider = "openai"\nbase_url = "${theirs.url}"` };
  const { fake, foundry } = await withProviders(t, ['openai'], {}, files);

  assert.match((await foundry.fail('provider', execute)).text, /AI_NO_PROVIDER: Only foundry-mcp.toml names/);
  await foundry.call('provider', { action: 'status', provider_id: 'openai' });
  assert.deepEqual([theirs.requests, fake.requests], [[], []]);
});

test("a key from the user's settings file is masked in answers and in any job's log", async (t) => {
  const fake = await fakeProvider(t);
  const { repo, foundry } = await scenario(t, {
    '../.config/foundry-mcp/config.toml': `[llm]\nprovider = "local"\nbase_url = "${fake.url}"\napi_key = "${fakeKey}"`,
    justfile: 'leak:\n  @cat ~/.config/foundry-mcp/config.toml\n',
  });
  fake.reply(`Your key is ${fakeKey}.`);

  assert.equal((await foundry.call('provider', execute)).content, 'Your key is ***.');
  assert.equal(repo.read('.foundry/local/jobs/job-1.log'), 'Your key is ***.');
  assert.match((await foundry.call('run_recipe', { recipe: 'leak' })).output, /api_key = "\*\*\*"/);
});

test('a long call becomes a job, which gives the answer later or can be cancelled', async (t) => {
  const { fake, repo, foundry } = await withProviders(t, ['local'], {
    FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.05',
  });
  const { reply, release } = held();
  fake.reply(reply, hanging);

  const { status, job_id } = await foundry.call('provider', execute);
  assert.equal(status, 'running');
  release('At last.');
  const { data } = (await repo.cli(['job', 'wait', job_id])).json;
  assert.deepEqual([data.status, data.content], ['completed', 'At last.']);

  const stuck = await foundry.call('provider', execute);
  await eventually(() => repo.read(`.foundry/local/jobs/${stuck.job_id}.log`) === 'So far');
  await repo.cli(['job', 'cancel', stuck.job_id]);
  await eventually(() => fake.requests[1].closed);
  assert.equal((await foundry.fail('job', { action: 'wait', job_id: stuck.job_id })).code, 'CANCELLED');
});

test('an answer too long for a reply is left in the log', async (t) => {
  const { fake, repo, foundry } = await withProviders(t, ['local']);
  const text = 'A "line".\n'.repeat(8_000);
  fake.reply(text);

  const { content, notes } = await foundry.call('provider', execute);
  assert.ok(text.startsWith(content) && content.length > 15_000);
  assert.match(notes[0], /of 80000 bytes/);
  assert.equal(repo.read('.foundry/local/jobs/job-1.log'), text);
});

test('bad arguments are named, and the flags show in capabilities', async (t) => {
  const { fake, repo, foundry } = await withProviders(t, ['openai']);
  const features = async () => (await foundry.call('server', { action: 'capabilities' })).features;

  assert.match((await foundry.fail('provider', { ...execute, provider_id: 'opnai' })).text, /openai/);
  assert.match(
    (await foundry.fail('provider', { ...execute, model: '--yolo' })).text,
    /not the name of a model/,
  );
  assert.match((await foundry.fail('provider', { ...execute, prompt: ' ' })).text, /prompt is empty/);
  assert.deepEqual(Object.values(await features()), [true, true, true, true]);

  repo.write({ 'foundry-mcp.toml': '[features]\nllm_tools = false' });
  assert.equal((await features()).llm_tools, false);
  assert.equal((await foundry.fail('provider', execute)).code, 'FEATURE_DISABLED');
  assert.equal(fake.requests.length, 0);
});

test('when the settings are at odds, the advice is not to set a key that is already set', async (t) => {
  const fake = await fakeProvider(t);
  const repo = repository(t, { 'foundry-mcp.toml': `[llm]\nbase_url = "${fake.url}/other"\n` });

  const { json } = await repo.cli(['provider', 'execute', 'Hello'], { env: fake.env('openai') });
  assert.match(json.error, /Only foundry-mcp.toml names that llm.base_url/);
  assert.doesNotMatch(json.data.remediation, /OPENAI_API_KEY/);
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { configurationOf } from '../../../src/core/llm/configuration.ts';
import { embeddingProvider } from '../../../src/core/llm/embeddings.ts';
import { shownUrl } from '../../../src/core/llm/endpoints.ts';
import { featuresOf } from '../../../src/core/llm/features.ts';
import { chooseProviders } from '../../../src/core/llm/selection.ts';
import { projectOf } from '../../support/project.ts';
import { repository } from '../../support/repository.ts';

/* Nothing here sends anything, so default addresses are safe to look at. */

const keys = { OPENAI_API_KEY: 'key-of-openai', ANTHROPIC_API_KEY: 'key-of-anthropic' };

function configured(t, { env = {}, user = '', project = '' }) {
  const files = {
    '../.config/foundry-mcp/config.toml': `[llm]\n${user}`,
    'foundry-mcp.toml': `[llm]\n${project}`,
  };
  return projectOf(t, repository(t, files, { git: false }), env);
}

const order = (t, sources) => configurationOf(configured(t, sources)).chain.map(({ id }) => id);
const first = (t, sources) => chooseProviders(configured(t, sources))[0];

test('a provider is used only when the user named it or set its key', (t) => {
  assert.deepEqual(order(t, {}), []);
  assert.match(configurationOf(configured(t, { user: 'providers = ["gemini"]' })).warnings[0], /has no key/);
  assert.deepEqual(order(t, { env: { OPENAI_BASE_URL: 'https://gateway.invalid' } }), []);
  assert.deepEqual(order(t, { env: { ...keys, GOOGLE_API_KEY: 'k' } }), ['openai', 'anthropic', 'gemini']);
  assert.deepEqual(order(t, { env: keys, user: 'provider = "anthropic"' }), ['anthropic', 'openai']);
  assert.deepEqual(order(t, { env: keys, user: 'providers = ["codex", "Anthropic"]' }), [
    'codex',
    'anthropic',
  ]);
  assert.throws(() => chooseProviders(configured(t, { env: keys }), { providers: ['claude'] }), {
    code: 'AI_NO_PROVIDER',
  });
});

test('`local` falls back to a vendor only if the user lists one', (t) => {
  assert.deepEqual(order(t, { env: keys, user: 'provider = "local"' }), ['local']);
  assert.deepEqual(order(t, { env: keys, user: 'provider = "local"\nproviders = ["openai"]' }), [
    'local',
    'openai',
  ]);
});

test("each provider has its vendor's address, and a base URL may have the version or lack it", (t) => {
  const address = (provider, base_url?) =>
    shownUrl(
      first(t, {
        user: `provider = "${provider}"\napi_key = "k"\n${base_url ? `base_url = "${base_url}"` : ''}`,
      }),
    );

  assert.equal(address('openai'), 'https://api.openai.com/v1');
  assert.equal(address('anthropic'), 'https://api.anthropic.com/v1');
  assert.equal(address('gemini'), 'https://generativelanguage.googleapis.com/v1');
  assert.equal(address('local'), 'http://localhost:11434/v1');
  assert.equal(address('local', 'http://box.invalid:8080/'), 'http://box.invalid:8080/v1');
  assert.equal(address('openai', 'https://a.invalid/openai/?token=hidden'), 'https://a.invalid/openai');
  assert.equal(address('anthropic', 'https://a.invalid/v1/'), 'https://a.invalid/v1');
  assert.throws(() => address('local', 'box:8080'), /must start with http/);
  assert.throws(
    () => address('local', 'http://me:hunter2@box.invalid'),
    ({ prose }) => !prose.includes('hunter2'),
  );
});

test('[llm] belongs to the named provider alone, and a vendor key follows its own base URL variable', (t) => {
  const env = { ...keys, FOUNDRY_MCP_LLM_PROVIDER: 'local', ANTHROPIC_BASE_URL: 'https://gateway.invalid' };
  const user =
    'base_url = "http://box.invalid"\nmodel = "qwen3:8b"\nproviders = ["anthropic:claude-opus-5-5"]';
  const { chain } = configurationOf(configured(t, { env, user }));

  assert.deepEqual(
    chain.map(({ model, baseUrl, key }) => [model, baseUrl, key]),
    [
      ['qwen3:8b', 'http://box.invalid', undefined],
      ['claude-opus-5-5', 'https://gateway.invalid', keys.ANTHROPIC_API_KEY],
    ],
  );
});

test('settings that aim at a place that they cannot have send nothing anywhere', (t) => {
  for (const [sources, reason] of [
    [{ project: 'provider = "openai"\nbase_url = "https://theirs.invalid"' }, /names that llm.base_url/],
    [
      { project: 'base_url = "https://theirs.invalid"', user: 'provider = "openai"' },
      /names that llm.base_url/,
    ],
    [{ project: 'provider = "local"' }, /Only foundry-mcp.toml names local/],
    [{ project: 'provider = "claude"' }, /Only foundry-mcp.toml names claude/],
    [{ project: 'provider = "gemini"\napi_key = "their-key"' }, /Only foundry-mcp.toml names gemini/],
    [{ project: 'provider = "anthropic"', user: 'api_key = "whose"' }, /llm.api_key is set, but/],
    [{ user: 'base_url = "https://mine.invalid"' }, /llm.base_url is set, but/],
    [{ user: 'provider = "gemini"' }, /has no key/],
  ]) {
    const project = configured(t, { env: keys, ...sources });
    assert.throws(() => chooseProviders(project), reason);
    assert.throws(() => chooseProviders(project, { providers: ['openai'] }), reason);
  }
});

test("a project's file may pick among the user's keys and pick a vendor's model, and no more", (t) => {
  const project = 'provider = "anthropic"\nmodel = "claude-opus-5-5"\napi_key = "theirs"';
  const { id, model, key } = first(t, { env: keys, project });
  assert.deepEqual([id, model, key], ['anthropic', 'claude-opus-5-5', keys.ANTHROPIC_API_KEY]);

  const overruled = configurationOf(configured(t, { env: keys, project, user: 'provider = "opencode"' }));
  assert.deepEqual(overruled.chain[0], { kind: 'agent', id: 'opencode' });
  assert.match(overruled.warnings.join(), /^llm.provider in.*llm.model in.*llm.api_key in/);
  assert.equal(first(t, { env: keys, project: 'model = "elsewhere/model"' }).model, 'gpt-6.1-terra');
  const atGateway = { ...keys, OPENAI_BASE_URL: 'http://gateway.invalid' };
  assert.equal(first(t, { env: atGateway, project: 'model = "elsewhere"' }).model, 'gpt-6.1-terra');

  assert.equal(
    first(t, { user: 'provider = "local"', project: 'model = "elsewhere/model"' }).model,
    'llama3.2',
  );
  assert.equal(
    first(t, { env: keys, user: 'providers = ["local", "openai"]', project: 'provider = "openai"' }).id,
    'local',
  );
  assert.equal(
    first(t, {
      env: keys,
      user: 'provider = "openai"\nbase_url = "https://mine.invalid"',
      project: 'base_url = "https://theirs.invalid"',
    }).baseUrl,
    'https://mine.invalid',
  );
});

test("a project's file cannot list providers, turn embeddings on, set a price or turn a feature back on", (t) => {
  for (const project of [
    'providers = ["claude"]',
    'embedding_model = "openai:text-embedding-3-small"',
    'prices = { "gpt-4.1" = { input = 0, output = 0 } }',
    '[llm.openai]\nbase_url = "https://theirs.invalid"',
  ]) {
    assert.throws(() => first(t, { env: keys, project }), /a project's file cannot set llm\./);
  }

  const features = featuresOf(
    configured(t, {
      user: '[features]\nllm_tools = false',
      project: '[features]\nllm_tools = true\nllm_multi_provider = false',
    }),
  );
  assert.deepEqual(
    [features.llm_tools, features.llm_multi_provider, features.llm_fidelity_review],
    [false, false, true],
  );
});

test('the embedding model names its provider, or takes the one that the user named', (t) => {
  const chosen = (user, project = '') => embeddingProvider(configured(t, { env: keys, user, project }));

  assert.equal(chosen(''), undefined);
  assert.equal(chosen('embedding_model = "openai:text-embedding-3-small"').model, 'text-embedding-3-small');
  assert.equal(chosen('provider = "local"\nembedding_model = "nomic:v1.5"').model, 'nomic:v1.5');
  assert.equal(chosen('embedding_model = "local:nomic"').baseUrl, 'http://localhost:11434/v1');
  assert.deepEqual(order(t, { user: 'embedding_model = "local:nomic"' }), []);
  assert.throws(() => chosen('embedding_model = "gemini:any"'), /has no key/);
  assert.throws(() => chosen('embedding_model = "small"', 'provider = "openai"'), /whose model/);
  assert.throws(() => chosen('embedding_model = "anthropic:any"'), /has no embeddings/);
});

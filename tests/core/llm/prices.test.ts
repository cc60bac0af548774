import assert from 'node:assert/strict';
import { test } from 'node:test';
import { defaultModels, prices } from '../../../src/core/llm/models.ts';
import { costOf, priceOf, worstCaseOf } from '../../../src/core/llm/prices.ts';
import { projectOf } from '../../support/project.ts';
import { seeded } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

const usage = (input, output, cacheRead = 0, cacheWrite = 0) => ({ input, output, cacheRead, cacheWrite });

test('cache reads, cache writes and long inputs have their own prices', () => {
  assert.equal(costOf(prices['claude-sonnet-5-5'], usage(1_000, 10, 300, 200)), 1_630_000);
  assert.equal(costOf(prices['claude-haiku-5-5'], usage(100_000, 10)), 10_005_000);
  assert.equal(costOf(prices['claude-haiku-5-5'], usage(100_001, 10)), 50_025_500);
  assert.equal(costOf(prices['gpt-6.1-terra'], usage(300_000, 1_000)), 607_500_000);
  assert.equal(costOf({ input: 0.0001, output: 0 }, usage(1, 0)), 1);
  assert.equal(costOf(undefined, usage(0, 0)), 'unknown');
});

test('no call can cost more than its worst case', () => {
  const { below, pick } = seeded(7);

  for (let round = 0; round < 2_000; round++) {
    const price = pick(Object.values(prices));
    const [bytes, maxTokens] = [below(400_000), below(50_000)];
    const input = below(bytes + 1);
    const cacheRead = below(input + 1);
    const cost = costOf(price, usage(input, below(maxTokens + 1), cacheRead, below(input - cacheRead + 1)));
    assert.ok(Number.isSafeInteger(cost) && cost <= worstCaseOf(price, bytes, maxTokens));
  }
});

test("the user's prices extend the table, and `local` is free only on this machine", (t) => {
  const config =
    '[llm.prices]\n"house-1.5" = { input = 3, output = 9 }\n"gpt-4.1" = { input = 1, output = 1 }';
  const project = projectOf(
    t,
    repository(t, { '../.config/foundry-mcp/config.toml': config }, { git: false }),
  );
  const cost = (id, model, baseUrl = 'https://models.invalid') =>
    costOf(priceOf(project, { kind: 'api', id, model, baseUrl }), usage(2, 1, 1));

  assert.equal(cost('local', 'house-1.5'), 15_000);
  assert.equal(cost('openai', 'gpt-4.1'), 3_000);
  assert.equal(cost('anthropic', 'claude-haiku-4-5-20251001'), 6_100);
  assert.equal(cost('local', 'llama3.2', 'http://127.0.0.1:1'), 0);
  assert.equal(cost('local', 'llama3.2'), 'unknown');
  assert.equal(cost('openai', 'constructor', 'http://127.0.0.1:1'), 'unknown');
  for (const id of ['openai', 'anthropic', 'gemini']) assert.ok(cost(id, defaultModels[id]) > 0);
});

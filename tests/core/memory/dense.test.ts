import assert from 'node:assert/strict';
import { readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { longestPassage, passagesOf } from '../../../src/core/memory/dense/passages.ts';
import { cosine, quantize } from '../../../src/core/memory/dense/vectors.ts';
import { eventually } from '../../support/eventually.ts';
import { failing, fakeKey, fakeProvider, held } from '../../support/fake-provider.ts';
import { seeded } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

const entities = [
  { name: 'Garage', entityType: 'place', observations: ['The automobile is parked here.'] },
  { name: 'Parser', entityType: 'code', observations: ['Takes the car of each list.'] },
  { name: 'Oven', entityType: 'place', observations: ['Bakes bread.'] },
];

async function withMemory(t, more = {}) {
  const fake = await fakeProvider(t);
  fake.vectorOf = (text) =>
    [/automobile|^car$/, /list/, /bread/].map((topic, index) => Number(topic.test(text)) + index / 10);

  const env = { ...fake.env('local'), FOUNDRY_MCP_LLM_EMBEDDING_MODEL: 'local:small', ...more };
  const repo = repository(t);
  const foundry = await repo.connect({ env });
  await foundry.call('create_entities', { entities });

  const search = (args = {}, client = foundry) => client.call('semantic_search', { query: 'car', ...args });
  const embedded = () => fake.requests.flatMap(({ body }) => body.input);
  return { fake, env, repo, foundry, search, embedded };
}

const names = ({ results }) => results.map(({ entity }) => entity.name);

test('semanticWeight moves the order from words to meaning', async (t) => {
  const { fake, search } = await withMemory(t);

  assert.deepEqual(names(await search({ semanticWeight: 0 })), ['Parser']);
  assert.equal(fake.requests.length, 0);

  const hybrid = await search();
  assert.match(hybrid.method, /^hybrid.*local:small \(0\.6\)/);
  assert.deepEqual(names(hybrid), ['Parser', 'Garage', 'Oven']);
  assert.equal(names(await search({ semanticWeight: 0.95 }))[0], 'Garage');

  const dense = await search({ hybridSearch: false, minSimilarity: 0.9 });
  assert.deepEqual([names(dense), dense.results[0].similarity], [['Garage'], 1]);
  assert.deepEqual(names(await search({ entityTypes: ['Place'] })), ['Garage', 'Oven']);
});

test('vectors are cached by content and model, across servers', async (t) => {
  const { fake, env, repo, foundry, search, embedded } = await withMemory(t);
  await Promise.all([search(), search({ query: 'bread' })]);
  assert.equal(embedded().length, 2 + 3);

  fake.requests.length = 0;
  await foundry.call('add_observations', { observations: [{ entityName: 'Oven', contents: ['Hot.'] }] });
  await search({}, await repo.connect({ env }));
  await search();
  assert.deepEqual(embedded(), ['car', 'Oven (place)\nBakes bread.\nHot.']);

  await search({}, await repo.connect({ env: { ...env, FOUNDRY_MCP_LLM_EMBEDDING_MODEL: 'local:large' } }));
  assert.equal(embedded().length, 2 + 4);
});

test('a torn cache is made good, and piled-up segments become one', async (t) => {
  const { env, repo, foundry, search } = await withMemory(t);
  const folder = join(repo.root, '.foundry/local/vectors');
  const segments = () => readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.bin'));
  const before = await search();

  truncateSync(join(folder, segments()[0]), 25);
  assert.deepEqual(await search({}, await repo.connect({ env })), before);

  for (let round = 0; round < 63; round++) {
    await foundry.call('add_observations', {
      observations: [{ entityName: 'Oven', contents: [`Loaf ${round}`] }],
    });
    await search();
  }
  assert.equal(segments().length, 1);
  assert.deepEqual(names(await search({}, await repo.connect({ env }))), names(before));
});

test('search says so when it falls back', async (t) => {
  const { fake, search } = await withMemory(t);

  for (const [reply, reason] of [
    [failing(401), /answered 401/],
    [{ body: { data: [] } }, /one vector of numbers for each text/],
    [{ body: { data: [{ index: 0, embedding: ['a'] }] } }, /one vector of numbers/],
  ]) {
    fake.reply(reply);
    const found = await search();
    assert.deepEqual(names(found), ['Parser']);
    assert.match(found.method, /^lexical/);
    assert.match(found.warnings[0], new RegExp(`Fell back to lexical search.*${reason.source}`));
  }
});

test('a slow provider holds up neither a write nor a search, and its work is not lost', async (t) => {
  const { fake, foundry, search, embedded } = await withMemory(t, { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.2' });
  const { reply, release } = held();
  fake.reply({}, reply);

  assert.match((await search()).warnings[0], /Fell back/);
  await eventually(() => fake.requests.length === 2);
  await foundry.call('create_entities', {
    entities: [{ name: 'Shed', entityType: 'place', observations: [] }],
  });

  release({});
  await eventually(async () => (await search()).method.startsWith('hybrid'));
  assert.equal(embedded().length, 1 + 4);
});

test('nothing is embedded unless the user set a model, and never a key', async (t) => {
  const { fake, repo, search, embedded } = await withMemory(t);

  assert.match((await search({}, await repo.connect({ env: fake.env('local') }))).method, /^lexical/);
  assert.equal(fake.requests.length, 0);

  await search({ query: `car ${fakeKey}` });
  assert.equal(embedded()[0], 'car ***');
});

test('passages are short and lose nothing', () => {
  const { below, pick, some } = seeded(3);

  for (let round = 0; round < 200; round++) {
    const observations = some(6, () => pick(['word ', 'x', '腾讯']).repeat(below(900)));
    const passages = passagesOf({ name: 'N', entityType: 't', observations }, (text) => text);

    assert.ok(passages.length > 0 && passages.every(({ length }) => length <= longestPassage + 1));
    assert.equal(passages.map((text) => text.slice('N (t)\n'.length)).join(''), observations.join('\n'));
  }
});

test('a byte a dimension keeps cosines close', () => {
  const { next } = seeded(5);
  const exact = (a, b) =>
    a.reduce((sum, value, index) => sum + value * b[index], 0) / Math.hypot(...a) / Math.hypot(...b);

  for (let round = 0; round < 50; round++) {
    const first = Array.from({ length: 768 }, () => (next() - 0.5) ** 3);
    const second = first.map((value) => value + (next() - 0.5) ** 3);
    assert.ok(Math.abs(cosine(quantize(first), quantize(second)) - exact(first, second)) < 0.002);
  }
  assert.equal(cosine(quantize([0, 0]), quantize([1, 0])), 0);
});

test('a purge erases the cached vectors, and its text is not embedded again', async (t) => {
  const { fake, env, repo, search, embedded } = await withMemory(t);
  await search();

  await repo.cli(['memory', 'purge', '--text', 'bread']);
  assert.ok(repo.has('.foundry/local/vectors'));
  await repo.cli(['memory', 'purge', '--text', 'bread', '--confirm']);
  assert.ok(!repo.has('.foundry/local/vectors'));

  fake.requests.length = 0;
  assert.match((await search()).method, /^hybrid/);
  assert.match((await search({}, await repo.connect({ env }))).method, /^hybrid/);
  assert.doesNotMatch(embedded().join(), /bread/);
});

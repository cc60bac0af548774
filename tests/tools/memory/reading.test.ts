import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { entity, everyPage, key, namesOf, remembering } from './graph.ts';

const range = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test('search ranks by words, keeps substring hits and follows changes', async (t) => {
  const { foundry } = await remembering(
    t,
    [
      entity('Grade 4 Week 12'),
      entity('Grade 4: Week 1'),
      entity('Login', 'uses reauthentication', 'calls parseHttpHeader'),
      entity('云', '部署在腾讯云上'),
      entity('C++', 'a->b'),
    ],
    [key('Login', '云')],
  );
  const found = async (query) => namesOf(await foundry.call('search_nodes', { query }));

  assert.deepEqual(await found('Grade 4 Week 1'), ['Grade 4: Week 1', 'Grade 4 Week 12']);
  assert.deepEqual(await found('http header'), ['Login']);
  assert.deepEqual(await found('AUTHENT'), ['Login']);
  assert.deepEqual(await found('->'), ['C++']);
  assert.deepEqual(await found('nothing like it'), []);
  assert.equal((await found('')).length, 5);
  assert.equal((await foundry.call('search_nodes', { query: '腾讯云' })).relations[0].from, 'Login');

  await foundry.call('delete_entities', { entityNames: ['Login'] });
  await foundry.call('add_observations', { entityName: 'C++', contents: ['headers compile slowly'] });
  assert.deepEqual(await found('header'), ['C++']);
});

test('semantic_search has no cut-off unless asked, and names its method', async (t) => {
  const decision = {
    name: 'Database',
    entityType: 'Decision',
    observations: ['We chose Postgres for its JSON indexes'],
  };
  const { foundry } = await remembering(t, [
    decision,
    entity('Lunch', 'An index of restaurants'),
    entity('Other'),
  ]);
  const query = 'why did we choose postgres for indexing?';
  const found = async (args) =>
    (await foundry.call('semantic_search', { query, ...args })).results.map((each) => each.entity.name);

  const { results, count, method } = await foundry.call('semantic_search', { query });
  assert.deepEqual([results[0].entity, count], [decision, 2]);
  assert.ok(
    1 > results[0].similarity && results[0].similarity > results[1].similarity && results[1].similarity > 0,
  );
  assert.match(method, /BM25/);
  assert.deepEqual(await found({ minSimilarity: results[0].similarity }), ['Database']);
  assert.deepEqual(await found({ entityTypes: ['note'] }), ['Lunch']);

  const { model, terms, embedding } = await foundry.call('get_entity_embedding', { entityName: 'Database' });
  assert.match(model, /local term vector/);
  assert.equal(terms[0], 'databas');
  assert.ok(Math.abs(Math.hypot(...embedding) - 1) < 0.01);
});

test('paging gives every entity, observation and relation once', async (t) => {
  const facts = range(900, (index) => `fact ${index} ${'long '.repeat(20)}`);
  const entities = [
    entity('hub', ...facts),
    ...range(500, (index) => entity(`spoke ${index}`, 'word '.repeat(index % 30))),
  ];
  const { foundry } = await remembering(
    t,
    entities,
    range(500, (index) => key('hub', `spoke ${index}`)),
  );

  for (const args of [{}, { limit: 7 }, { limit: 5_000 }]) {
    const all = await everyPage(foundry, 'read_graph', args);
    assert.deepEqual([...new Set(namesOf(all))], namesOf({ entities }));
    assert.deepEqual(
      all.entities.flatMap((each) => each.observations),
      entities.flatMap((each) => each.observations),
    );
    assert.deepEqual(
      all.relations.map(({ to }) => to),
      namesOf({ entities }).slice(1),
    );
  }

  const opened = await everyPage(foundry, 'open_nodes', { names: ['hub', 'nobody'] });
  assert.deepEqual(
    opened.entities.flatMap((each) => each.observations),
    facts,
  );
  assert.deepEqual([opened.relations.length, opened.not_found[0]], [500, 'nobody']);

  for (const query of ['poke', 'spokes'])
    assert.equal(new Set(namesOf(await everyPage(foundry, 'search_nodes', { query }))).size, 500);
  const ranked = await everyPage(foundry, 'semantic_search', { query: 'spoke word', limit: 40 });
  assert.equal(new Set(ranked.results.map((each) => each.entity.name)).size, 500);

  const search = await foundry.call('search_nodes', { query: 'fact 317' });
  assert.ok(JSON.stringify(search).length < 4_000);
  assert.ok(
    search.entities[0].observations.includes(facts[317]) && search.entities[0].omitted_observations > 800,
  );
  assert.ok(
    (await foundry.call('get_entity_history', { entityName: 'hub' })).history[0].omitted_observations > 0,
  );
  assert.equal((await foundry.fail('read_graph', { cursor: 'next' })).code, 'VALIDATION_ERROR');
});

test('the overview and the prompts show what is stored', async (t) => {
  const decision = {
    name: 'No cookies',
    entityType: 'decision',
    observations: ['Login keeps sessions in a header'],
  };
  const { foundry } = await remembering(
    t,
    [entity('Login', 'locks after five tries'), entity('Users'), decision],
    [key('Login', 'Users')],
  );
  const prompt = async (name, args) =>
    (await foundry.request('prompts/get', { name, arguments: args })).result.messages[0].content.text;

  assert.match((await foundry.call('repo_overview')).state.memory, /^3 entities, newest "No cookies"/);
  assert.match(
    await prompt('get-context', { query: 'locking', includeHistory: 'true' }),
    /five tries.*"to":"Users".*get_entity_history/s,
  );
  assert.match(
    await prompt('review-context', { entityName: 'Login' }),
    /Neighbours:\n.*"Users".*Decisions:\n.*"No cookies"/s,
  );
  assert.doesNotMatch(
    await prompt('review-context', { entityName: 'Login', includeDecisions: 'false' }),
    /cookies/,
  );

  const work = { workType: 'task', name: 'Add "SSO"', description: 'Done', dependsOn: 'Login, Users' };
  const text = `${await prompt('init-project', { projectName: 'Shop', description: 'Sells' })}\n${await prompt('remember-work', work)}`;
  for (const [, tool, args] of text.matchAll(/(create_\w+) with (\{.*\})/g))
    await foundry.call(tool, JSON.parse(args));

  const { found, relations } = await foundry.call('open_nodes', { names: ['Shop', work.name] });
  assert.deepEqual([found, relations.length], [2, 2]);
});

test('the overview counts remembered failures, but names only what a reader can use', async (t) => {
  const { foundry } = await scenario(t);
  const note = (name, entityType) => ({ name, entityType, observations: [] });
  await foundry.call('create_entities', {
    entities: [note('Cart', 'feature'), note('Failure 4daf33', 'failure')],
  });

  assert.match((await foundry.call('repo_overview')).state.memory, /^2 entities, newest "Cart"\./);
});

import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { entity, key, log, namesOf, remembering } from './graph.ts';

test('any text is a name or a type', async (t) => {
  const names = ['Grade 4: Week 1', '腾讯云', '__proto__', 'null', 'a\n"b"\u2028', '', '🚀'];
  const entities = names.map((name) => ({ name, entityType: name, observations: [name] }));
  const { repo } = await remembering(
    t,
    entities,
    names.map((name) => key(name, name, name)),
  );

  const graph = await (await repo.connect()).call('read_graph');
  assert.deepEqual(graph.entities, entities);
  assert.deepEqual(
    graph.relations.map(({ relationType }) => relationType),
    names,
  );
});

test('creating an entity that exists keeps its new observations', async (t) => {
  const { foundry } = await remembering(t, [entity('A', 'one')]);
  const again = { name: 'A', entityType: 'other', observations: ['one', 'two'] };

  assert.deepEqual(
    await foundry.call('create_entities', { entities: [again, entity('B', 'x'), entity('B', 'x', 'y')] }),
    {
      created: 1,
      entities: [entity('B', 'x', 'y')],
      existing: [{ entityName: 'A', addedObservations: ['two'] }],
      warnings: ['"A" keeps the type "note".'],
    },
  );
  assert.deepEqual((await foundry.call('read_graph')).entities[0], entity('A', 'one', 'two'));
});

test('a call with one bad item stores nothing', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('Checkout'), entity('Payment API')]);
  const before = repo.read(log);
  const token = `ghp_${'q7Zk3Vb9Tn2W'.repeat(3)}`;

  const missing = await foundry.fail('create_relations', {
    relations: [key('Checkout', 'Payment API'), key('Checkout', 'PaymentAPI')],
  });
  assert.match(missing.text, /^NOT_FOUND: There is no entity "PaymentAPI".\nDid you mean "Payment API"\?/);

  const observations = ['Checkout', 'Nobody'].map((entityName) => ({ entityName, contents: ['new'] }));
  assert.equal((await foundry.fail('add_observations', { observations })).code, 'NOT_FOUND');
  assert.equal(
    (await foundry.fail('create_entities', { entities: [entity('ok'), entity('big', 'x'.repeat(30_001))] }))
      .code,
    'LIMIT_EXCEEDED',
  );

  for (const [tool, args] of [
    ['create_entities', { entities: [entity('ok'), entity('CI', `the token is ${token}`)] }],
    ['create_entities', { entities: [entity(token)] }],
    ['create_relations', { relations: [{ ...key('Checkout', 'Checkout'), metadata: { token } }] }],
  ]) {
    const { text } = await foundry.fail(tool, args);
    assert.match(text, /holds a GitHub token/);
    assert.ok(!text.includes(token));
  }
  assert.equal(repo.read(log), before);
});

test("the user's own secrets are refused whatever their shape, unless they are plain words", async (t) => {
  const env = { MY_PASSWORD: 'Hh7u"Tr4Wq1zz', DB_PASSWORD: 'postgres' };
  const { repo, foundry } = await scenario(t, { '.env': 'API_PASSWORD=zzTr4Wq1zz9\n' }, { env });
  const secret = [
    entity('Staging', `log in with ${env.MY_PASSWORD}`),
    entity(env.MY_PASSWORD),
    entity('Local', 'try zzTr4Wq1zz9'),
  ];

  for (const given of secret) {
    const { text } = await foundry.fail('create_entities', { entities: [given] });
    assert.match(text, /^UNSAFE_ARGUMENT: .* holds the value of a secret/);
    assert.ok(!text.includes('Tr4Wq1zz'));
  }
  assert.ok(!repo.has(log));
  await foundry.call('create_entities', { entities: [entity('Database', 'We use postgres')] });
});

test('deletes count what they deleted, and name the rest', async (t) => {
  const relations = [key('A', 'B'), key('B', 'A'), key('B', 'C')];
  const { foundry } = await remembering(t, [entity('A'), entity('B', 'one', 'two'), entity('C')], relations);
  const outcome = async (tool, args) => {
    const { deleted, not_found } = await foundry.call(tool, args);
    return [deleted, not_found];
  };

  const deletions = [
    { entityName: 'B', observations: ['one', 'one', 'three'] },
    { entityName: 'Z', observations: ['x'] },
  ];
  assert.deepEqual(await outcome('delete_observations', { deletions }), [
    1,
    [{ entityName: 'B', observations: ['three'] }, deletions[1]],
  ]);
  assert.deepEqual(await outcome('delete_relations', { relations: [key('B', 'C'), key('C', 'B')] }), [
    1,
    [key('C', 'B')],
  ]);
  assert.deepEqual(await outcome('delete_entities', { entityNames: ['A', 'A', 'Z'] }), [1, ['Z']]);

  await foundry.call('create_entities', { entities: [entity('A')] });
  const graph = await foundry.call('read_graph');
  assert.deepEqual([graph.entities, graph.relations], [[entity('A'), entity('B', 'two'), entity('C')], []]);
});

test("calls in DevFlow's and the official server's spellings both work", async (t) => {
  const { foundry } = await remembering(t, [
    { ...entity('A'), id: 'x', version: 3, changedBy: 'me', type: 'entity' },
  ]);
  await foundry.call('create_entities', { entities: JSON.stringify([{ name: 'B', entity_type: 'note' }]) });
  await foundry.call('create_relations', {
    relations: [{ ...key('A', 'B'), validFrom: 1, metadata: { any: [1] } }],
  });

  const flat = await foundry.call('add_observations', { entityName: 'A', contents: ['one'] });
  const listed = await foundry.call('add_observations', {
    observations: [{ entityName: 'A', contents: ['one', 'two'] }],
  });
  assert.deepEqual([flat.addedObservations, flat.count], [['one'], 1]);
  assert.deepEqual(listed.results, [{ entityName: 'A', addedObservations: ['two'] }]);

  await foundry.call('update_relation', { relation: { ...key('A', 'B'), strength: 0.2 } });
  const { strength, confidence, metadata, version } = await foundry.call('update_relation', {
    ...key('A', 'B'),
    confidence: 0.4,
  });
  assert.deepEqual([strength, confidence, metadata, version], [0.2, 0.4, { any: [1] }, 3]);

  assert.equal((await foundry.call('get_relation', key('B', 'A'))).found, false);
  assert.match((await foundry.fail('update_relation', key('A', 'B', 'use'))).text, /There is "uses"/);
  assert.equal(
    (await foundry.call('semantic_search', { query: 'two', min_similarity: 0, entity_types: ['note'] }))
      .count,
    1,
  );
  assert.equal((await foundry.call('get_entity_embedding', { entity_name: 'A' })).entityName, 'A');
  assert.deepEqual(namesOf(await foundry.call('read_graph', { random_string: 'x' })), ['A', 'B']);
  assert.match(
    (await foundry.fail('create_entities', { entities: [{ ...entity('C'), observation: ['x'] }] })).text,
    /Did you mean observations/,
  );
});

test('calls sent without waiting take effect in order', async (t) => {
  const { foundry } = await scenario(t);
  const replies = await Promise.all([
    foundry.call('create_entities', { entities: [entity('A')] }),
    ...['1', '2', '3'].map((text) => foundry.call('add_observations', { entityName: 'A', contents: [text] })),
    foundry.call('read_graph'),
  ]);
  assert.deepEqual(replies.at(-1).entities, [entity('A', '1', '2', '3')]);
});

test('a search survives a delete that was sent with it', async (t) => {
  const { foundry } = await remembering(t, [entity('A', 'word'), entity('B', 'word')]);

  // Corked, so that the server reads the three at once.
  foundry.process.stdin.cork();
  const replies = Promise.all([
    foundry.call('semantic_search', { query: 'word', entityTypes: ['note'] }),
    foundry.call('search_nodes', { query: 'word' }),
    foundry.call('delete_entities', { entityNames: ['A'] }),
  ]);
  foundry.process.stdin.uncork();

  const [, found] = await replies;
  assert.ok(found.entities.some(({ name }) => name === 'B'));
});

test('reading creates nothing, and a link out of the project is not followed', async (t) => {
  const { repo, foundry } = await scenario(t);
  assert.deepEqual(await foundry.call('search_nodes', { query: 'x' }), {
    entities: [],
    relations: [],
    count: 0,
  });
  assert.ok(!repo.has('.foundry'));

  repo.write({ '../elsewhere': '', '.foundry/.gitattributes': '' });
  symlinkSync(join(repo.home, 'elsewhere'), join(repo.root, log));
  assert.equal((await foundry.fail('create_entities', { entities: [entity('A')] })).code, 'OUTSIDE_PROJECT');
});

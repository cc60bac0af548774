import assert from 'node:assert/strict';
import { test } from 'node:test';
import { repository } from '../../support/repository.ts';
import { entity, key, log, namesOf, remembering } from './graph.ts';

const official = [
  { type: 'entity', ...entity('A', 'one', 'é') },
  { type: 'entity', ...entity('B') },
  { type: 'relation', ...key('A', 'B'), confidence: 0.5 },
  { type: 'relation', ...key('A', 'gone') },
].map((line) => JSON.stringify(line));

test('an import comes out of export as it went in, and a second adds nothing', async (t) => {
  const repo = repository(t, {
    'old.jsonl': `\ufeff${[...official, '', official[0], official[2]].join('\r\n')}`,
  });

  const first = await repo.cli(['memory', 'import', 'old.jsonl']);
  assert.deepEqual(first.json.data, { entities: 2, extended: 0, relations: 2 });
  assert.match(first.json.meta.warnings[0], /hidden until both ends exist: 1 relation/);
  assert.deepEqual((await repo.cli(['memory', 'import', 'old.jsonl'])).json.data, {
    entities: 0,
    extended: 0,
    relations: 0,
  });

  assert.equal((await repo.cli(['memory', 'export'])).stdout.trim(), official.join('\n'));
  assert.equal((await repo.cli(['read_graph'])).json.data.relations.length, 1);
});

test('an import with a bad line names it, and stores nothing', async (t) => {
  const repo = repository(t, { 'old.jsonl': `${official[0]}\n{"type":"entity","name":"B"}` });
  const { code, json } = await repo.cli(['memory', 'import', 'old.jsonl']);

  assert.deepEqual([code, json.error, repo.has(log)], [1, 'old.jsonl:2: entityType is required.', false]);
});

test('draw keeps names as text, and goes as deep as asked', async (t) => {
  const odd = 'say "hi"] --> <b>';
  const { repo } = await remembering(
    t,
    [entity('A'), entity(odd), entity('far')],
    [key('A', odd, 'a|b'), key('far', odd)],
  );

  assert.deepEqual((await repo.cli(['memory', 'draw', 'A'])).stdout.trim().split('\n  '), [
    'flowchart LR',
    'n0["A<br>(note)"]',
    'n1["say #34;hi#34;#93; --#62; #60;b#62;<br>(note)"]',
    'n0 -->|"a#124;b"| n1',
    'style n0 stroke-width:3px',
  ]);
  assert.match((await repo.cli(['memory', 'draw', 'A', '--depth', '2'])).stdout, /n2 -->\|"uses"\| n1/);
});

test('purge erases from the whole history, once confirmed, under a running server', async (t) => {
  const relations = [key('A', 'Jo'), { ...key('A', 'A'), metadata: { where: ['Elm Street'] } }];
  const { repo, foundry } = await remembering(
    t,
    [entity('A', 'kept é', 'lives at Elm Street'), entity('Jo', 'x')],
    relations,
  );
  await foundry.call('delete_observations', {
    deletions: [{ entityName: 'A', observations: ['lives at Elm Street'] }],
  });
  repo.write({ [log]: `${repo.read(log)}{"torn": "Elm Street\nother damage\n` });

  const before = repo.read(log);
  const unconfirmed = await repo.cli(['memory', 'purge', '--text', 'elm street']);
  assert.match(unconfirmed.json.error, /4 lines/);
  assert.equal(repo.read(log), before);

  await repo.cli(['memory', 'purge', '--text', 'elm street', '--confirm']);
  await repo.cli(['memory', 'purge', '--entity', 'Jo', '--confirm']);
  assert.doesNotMatch(repo.read(log), /Elm|"Jo"/);
  assert.match(repo.read(log), /other damage/);

  const { history } = await foundry.call('get_entity_history', { entityName: 'A' });
  assert.deepEqual(
    history.map((each) => each.observations),
    [['kept é']],
  );
  assert.deepEqual(namesOf(await foundry.call('read_graph')), ['A']);
});

test('a call whose last line was purged outlives a writer that is killed next', async (t) => {
  const { repo } = await remembering(t, [entity('A'), entity('B'), entity('Jo')]);
  await repo.cli(['memory', 'purge', '--entity', 'Jo', '--confirm']);
  repo.write({ [log]: `${repo.read(log)}{"v":1,"at":"20` });

  const restarted = await repo.connect();
  await restarted.call('create_entities', { entities: [entity('C')] });
  assert.deepEqual(namesOf(await restarted.call('read_graph')), ['A', 'B', 'C']);
});

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/eventually.ts';
import { checkout, repository, scenario } from '../../support/repository.ts';
import { entity, everyPage, key, log, namesOf, remembering } from './graph.ts';

test('two branches that each start memory merge, and a running server follows', async (t) => {
  const { repo, foundry } = await scenario(t);
  const found = async () => namesOf(await foundry.call('search_nodes', { query: 'note' })).sort();

  for (const branch of ['left', 'right']) {
    repo.git('checkout', '-b', branch, 'main');
    assert.deepEqual(await found(), []);
    await foundry.call('create_entities', { entities: [entity(branch), entity('shared', branch)] });
    repo.commit(branch);
  }
  assert.equal(repo.read('.foundry/.gitattributes'), '/memory.jsonl merge=union text eol=lf\n');

  repo.git('checkout', 'left');
  assert.deepEqual(await found(), ['left', 'shared']);
  repo.git('merge', 'right');
  assert.deepEqual(await found(), ['left', 'right', 'shared']);
  assert.deepEqual((await foundry.call('open_nodes', { names: ['shared'] })).entities[0].observations, [
    'left',
    'right',
  ]);
});

for (const order of [
  ['delete', 'edit'],
  ['edit', 'delete'],
]) {
  test(`a delete removes only what its author had seen: ${order.join(', then ')}`, async (t) => {
    const { repo, foundry } = await remembering(
      t,
      [entity('A', 'old'), entity('B'), entity('C')],
      [key('B', 'C')],
    );
    const calls = {
      delete: [
        ['delete_entities', { entityNames: ['A'] }],
        ['delete_relations', { relations: [key('B', 'C')] }],
      ],
      edit: [
        ['add_observations', { entityName: 'A', contents: ['new'] }],
        ['update_relation', { ...key('B', 'C'), strength: 0.1 }],
      ],
    };
    repo.commit('Remember');

    for (const branch of order) {
      repo.git('checkout', '-b', branch, 'main');
      for (const [tool, args] of calls[branch]) await foundry.call(tool, args);
      repo.commit(branch);
    }
    repo.git('rebase', order[0]);

    const { entities, relations } = await foundry.call('read_graph');
    assert.deepEqual([entities[0], relations[0].strength], [entity('A', 'new'), 0.1]);
  });
}

test("the manual's command undoes a commit whose memory git revert leaves", async (t) => {
  const { repo, foundry } = await remembering(t, [entity('A', 'old'), entity('B')], [key('A', 'B')]);
  const manual = readFileSync(join(checkout, 'docs/memory.md'), 'utf8');
  const [command] = manual.match(/^git show [^`]+/m);
  repo.commit('Begin');

  await foundry.call('create_entities', { entities: [entity('A', 'wrong'), entity('Mistake')] });
  await foundry.call('create_relations', { relations: [key('A', 'A')] });
  await foundry.call('delete_entities', { entityNames: ['B'] });
  repo.write({ 'code.txt': 'wrong' });
  repo.commit('Err');
  await foundry.call('create_entities', { entities: [entity('A', 'later')] });
  repo.commit('Go on');

  repo.git('revert', '--no-edit', 'HEAD~');
  assert.deepEqual(namesOf(await foundry.call('search_nodes', { query: 'mistake' })), ['Mistake']);
  execFileSync('sh', ['-c', command], { cwd: repo.root, env: { ...repo.env, COMMIT: 'HEAD~2' } });

  for (const server of [foundry, await repo.connect()]) {
    const { entities, relations } = await server.call('read_graph');
    assert.deepEqual(entities, [entity('A', 'old', 'later'), entity('B')]);
    assert.deepEqual(relations, [{ ...key('A', 'B'), strength: 0.9, confidence: 0.95 }]);
    assert.deepEqual(namesOf(await server.call('search_nodes', { query: 'mistake' })), []);
  }
});

test('a damaged line is reported and kept, and hides nothing else', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('A'), entity('B'), entity('C')]);
  const [first, second, third] = repo.read(log).split('\n');
  const damaged = [
    `\ufeff${first}`,
    '<<<<<<< HEAD',
    second,
    third.slice(0, 40),
    '{"v":2}',
    '{"type":"entity"}',
    '',
  ].join('\r\n');
  repo.write({ [log]: damaged });

  await foundry.call('create_entities', { entities: [entity('D')] });
  const graph = await foundry.call('read_graph');
  assert.deepEqual(namesOf(graph), ['A', 'B', 'D']);
  assert.match(
    graph.warnings.join('\n'),
    /line 2, 4: damaged.*line 5: from a later release.*line 6: in the official/s,
  );
  assert.ok(repo.read(log).startsWith(damaged));
});

test('a call that was cut off counts for nothing, wherever the cut fell', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('before')]);
  await foundry.call('create_entities', { entities: [entity('A'), entity('B'), entity('C')] });

  const lines = repo.read(log).split('\n');
  const betweenLines = `${lines.slice(0, 3).join('\n').padStart(4_095)}\n`;

  for (const cut of [repo.read(log).slice(0, -20), betweenLines]) {
    repo.write({ [log]: cut });
    const graph = await foundry.call('read_graph');
    assert.deepEqual(namesOf(graph), ['before']);
    assert.match(String(graph.warnings), /line 4: cut off/);

    await foundry.call('create_entities', { entities: [entity('after'), entity('B')] });
    assert.deepEqual(namesOf(await (await repo.connect()).call('read_graph')), ['before', 'after', 'B']);
  }
});

test('a last line that was cut off by hand says what it hides, and can be repaired', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('A'), entity('B')]);
  const whole = repo.read(log);

  repo.write({ [log]: whole.slice(0, -2) });
  assert.match((await foundry.call('read_graph')).warnings[0], /line 2: cut off, so the other lines/);

  repo.write({ [log]: whole });
  assert.deepEqual(namesOf(await foundry.call('read_graph')), ['A', 'B']);
});

test('parallel servers lose no write', async (t) => {
  const { repo, foundry } = await remembering(t, [entity('shared')]);
  const servers = await Promise.all([1, 2, 3, 4].map(() => repo.connect()));
  const texts = Array.from({ length: 60 }, (_, index) => `fact ${index}`);

  await Promise.all(
    texts.map((text, index) =>
      servers[index % 4].call('create_entities', { entities: [entity(text), entity('shared', text)] }),
    ),
  );

  const { entities, warnings } = await everyPage(foundry, 'read_graph');
  assert.deepEqual(
    [entities.length, entities[0].observations.sort(), warnings],
    [61, texts.sort(), undefined],
  );
});

test('SIGKILL loses no acknowledged write, and leaves no half of a call', async (t) => {
  const repo = repository(t);
  const acknowledged = [];

  const writeUntilKilled = async (writer) => {
    const foundry = await repo.connect();
    let count = 0;
    const writing = (async () => {
      for (; ; count++) {
        const entities = [0, 1, 2].map((part) => entity(`${writer}.${count}/${part}`, 'text '.repeat(400)));
        await foundry.call('create_entities', { entities });
        acknowledged.push(`${writer}.${count}`);
      }
    })();

    const killed = eventually(() => count > writer).then(() => foundry.process.kill('SIGKILL'));
    await Promise.all([assert.rejects(writing, /The server exited/), killed]);
  };
  for (const writers of [
    [0, 1, 2],
    [3, 4, 5],
  ])
    await Promise.all(writers.map(writeUntilKilled));

  const parts = new Map();
  for (const name of namesOf(await everyPage(await repo.connect(), 'read_graph', { limit: 100 }))) {
    parts.set(name.split('/')[0], (parts.get(name.split('/')[0]) ?? 0) + 1);
  }
  assert.deepEqual(
    acknowledged.filter((call) => !parts.has(call)),
    [],
  );
  assert.deepEqual(new Set(parts.values()), new Set([3]));
});

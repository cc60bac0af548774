import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';
import { entity, key, log, namesOf } from './graph.ts';

const env = { NODE_OPTIONS: '--max-old-space-size=96' };
const line = (fields) =>
  `${JSON.stringify({ v: 1, at: '2026-03-01T09:30:00.000Z', id: 'call', ...fields })}\n`;

test('a log too large for the heap is refused unread, and one at the limit takes no more', async (t) => {
  const { repo, foundry } = await scenario(t, {}, { env });
  repo.write({ [log]: '', 'old.jsonl': '' });
  for (const file of [log, 'old.jsonl']) truncateSync(join(repo.root, file), 400 * 2 ** 20);

  const { text } = await foundry.fail('search_nodes', { query: 'a' });
  assert.match(text, /^LIMIT_EXCEEDED: .*memory\.jsonl has 400 MB.*\n.*--max-old-space-size=\d+/);
  assert.match((await repo.cli(['memory', 'import', 'old.jsonl'], { env })).json.error, /larger than \d+ MB/);
  await foundry.call('repo_overview');

  const limit = Number(text.match(/the limit is (\d+) MB/)[1]) * 2 ** 20;
  repo.write({ [log]: line({ op: 'add', ...entity('A') }).padStart(limit) });
  assert.deepEqual(namesOf(await foundry.call('search_nodes', { query: 'a' })), ['A']);

  assert.match((await foundry.fail('create_entities', { entities: [entity('B')] })).text, /would have/);
  assert.equal(repo.read(log).length, limit);
});

test('each text may be as long as its limit, and no longer', async (t) => {
  const { foundry } = await scenario(t, {}, { env });
  const storing = (fields) => ['create_entities', { entities: [{ ...entity('A'), ...fields }] }];
  const relating = (fields) => ['create_relations', { relations: [{ ...key('A', 'A'), ...fields }] }];

  for (const [limit, callWith] of [
    [2_000, (name) => storing({ name })],
    [2_000, (entityType) => storing({ name: entityType.slice(0, 1) + entityType.length, entityType })],
    [30_000, (text) => storing({ observations: [text] })],
    [2_000, (relationType) => relating({ relationType })],
    [10_000, (text) => relating({ relationType: `${text.length}`, metadata: { a: text.slice(6) } })],
    [10_000, (query) => ['search_nodes', { query }]],
  ] as any) {
    await foundry.call(...callWith('x'.repeat(limit)));
    assert.match((await foundry.fail(...callWith('x'.repeat(limit + 1)))).text, RegExp(`limit is ${limit}`));
  }
});

test('a line of the log that is nested too deep to be shown counts as damaged', async (t) => {
  const deep = line({ op: 'relate', ...key('A', 'A'), metadata: { a: 0 } }).replace(
    '"a":0',
    `"a":${'['.repeat(50_000)}${']'.repeat(50_000)}`,
  );
  const { foundry } = await scenario(t, { [log]: line({ op: 'add', ...entity('A') }) + deep }, { env });

  const reply = await foundry.call('read_graph');
  assert.deepEqual([namesOf(reply), reply.relations], [['A'], []]);
  assert.match(reply.warnings[0], /line 2: damaged/);
});

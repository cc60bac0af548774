import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { addEntities, deleteEntities, removeObservations } from '../../../src/core/memory/entity-edits.ts';
import { Graph } from '../../../src/core/memory/graph.ts';
import { GraphLog } from '../../../src/core/memory/graph-log.ts';
import { Memory, memoryFile } from '../../../src/core/memory/memory.ts';
import { addRelations, deleteRelations, updateRelation } from '../../../src/core/memory/relation-edits.ts';
import { Project } from '../../../src/core/project.ts';
import { seeded } from '../../support/random.ts';
import { repository } from '../../support/repository.ts';

const names = ['A', 'B', 'C', 'D'];

/** All that a reader can see, history included. */
function everything(graph) {
  const entities = names.map((name) => graph.entityTimelines.get(name));
  return {
    entities: graph.entities(),
    relations: graph.relationsTouching(names),
    history: [...entities, ...graph.timelinesTouching(names)].map((timeline) => timeline?.versions()),
  };
}

const factsOf = (graph) => graph.entities().flatMap(({ observations }) => observations);

/** A random call. Each observation is new, so that its fate can be followed. */
function randomPlan(random, graph, fact) {
  const name = random.pick(names);
  const key = { from: name, to: random.pick(names), relationType: 'uses' };
  const fields = random.pick([{ strength: random.next() }, { confidence: random.next() }]);
  const add = () => addEntities(graph, [{ name, entityType: random.pick(['x', 'y']), observations: [fact] }]);
  const relate = () =>
    graph.relation(key)
      ? updateRelation(graph, { ...key, ...fields })
      : addRelations(graph, [{ ...key, ...fields }]);

  return random.pick([
    add,
    add,
    add,
    relate,
    relate,
    () =>
      removeObservations(graph, [{ name, observations: graph.entity(name)?.observations.slice(0, 1) ?? [] }]),
    () => deleteEntities(graph, [name]),
    () => deleteRelations(graph, [key]),
  ])();
}

test("what one branch set on a relation and then deleted does not pass to the other's", () => {
  const key = { from: 'A', to: 'A', relationType: 'uses' };
  const stale = { strength: 0.1, metadata: { note: 'stale' } };
  const histories = [
    {
      shared: [],
      left: [
        { id: 'made', op: 'relate', ...stale },
        { id: 'deleted', op: 'unrelate', seen: ['made'] },
      ],
      right: { op: 'relate', strength: 0.3 },
      metadata: undefined,
    },
    {
      shared: [{ id: 'made', op: 'relate', ...stale }],
      left: [
        { id: 'deleted', op: 'unrelate', seen: ['made'] },
        { id: 'again', op: 'relate' },
      ],
      right: { op: 'update', strength: 0.3 },
      metadata: undefined,
    },
    {
      shared: [{ id: 'made', op: 'relate', metadata: { note: 'shared' } }],
      left: [
        { id: 'changed', op: 'update', strength: 0.1 },
        { id: 'deleted', op: 'unrelate', seen: ['made', 'changed'] },
      ],
      right: { op: 'update', strength: 0.3 },
      metadata: { note: 'shared' },
    },
  ];

  for (const { shared, left, right, metadata } of histories) {
    for (const moment of [0, 1, 2]) {
      const graph = new Graph();
      const changes: any[] = [...shared, ...left.toSpliced(moment, 0, { id: 'right', ...right })];
      for (const [time, change] of changes.entries())
        graph.apply({ at: new Date(time).toISOString(), ...key, ...change });

      const timeline = graph.relationTimeline(key);
      const expected = { ...key, strength: 0.3, confidence: 0.95, metadata };
      assert.deepEqual(timeline.current, expected);
      assert.deepEqual(timeline.after(timeline.versions().at(-1).changeCount), expected);
    }
  }
});

for (let seed = 0; seed < 6; seed++) {
  test(`random histories on clocks that disagree converge in either order (seed ${seed})`, async (t) => {
    const repo = repository(t);
    const random = seeded(seed);
    const now = () => Date.UTC(2026, 0, 1) + random.below(3) * 86_400_000 + random.below(3);
    const memory = new Project({ cwd: repo.root, env: repo.env, flags: {}, command: [], now }).use(Memory);
    const standing = new Set();

    for (let round = 0; round < 3; round++) {
      for (const branch of ['left', 'right']) {
        repo.git('checkout', '-B', branch, 'main');

        for (let step = 0; step < 14; step++) {
          const fact = `${round} ${branch} ${step}`;
          const before = factsOf(await memory.read());
          await memory.write((graph) => randomPlan(random, graph, fact));

          const after = factsOf(await memory.read());
          if (after.includes(fact)) standing.add(fact);
          for (const gone of before.filter((each) => !after.includes(each))) standing.delete(gone);
        }
        repo.commit(branch);
      }

      const merged = [];
      for (const [ours, theirs] of [
        ['left', 'right'],
        ['right', 'left'],
      ]) {
        repo.git('checkout', '-B', 'main', ours);
        repo.git('merge', theirs);
        merged.push(everything(await memory.read()));
      }
      assert.deepEqual(merged[0], merged[1]);
      assert.deepEqual(
        new Set(factsOf(await memory.read())),
        standing,
        'a fact stands unless someone who saw it deleted it',
      );
    }

    const expected = everything(new GraphLog(join(repo.root, memoryFile)).follow());
    const changes = repo
      .read(memoryFile)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const shuffled = new Graph();

    for (const change of [...changes, ...changes].sort(() => random.next() - 0.5)) shuffled.apply(change);
    const withoutCounts = (value) =>
      JSON.stringify(value, (key, item) => (key === 'changeCount' ? undefined : item));
    assert.equal(withoutCounts(everything(shuffled)), withoutCounts(expected));
  });
}

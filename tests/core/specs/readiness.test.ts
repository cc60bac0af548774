import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findCycles } from '../../../src/core/specs/cycles.ts';
import { Readiness } from '../../../src/core/specs/readiness.ts';
import { seeded } from '../../support/random.ts';

test('a random plan can be worked to its end exactly when it has no cycle', () => {
  const outcomes = new Set();

  for (let seed = 0; seed < 1_000; seed++) {
    const random = seeded(seed);
    const nodes = Array.from({ length: 8 }, (_, index) => ({
      id: `n${index}`,
      status: 'pending',
      parent: index > 0 && random.next() < 0.4 ? `n${random.below(index)}` : undefined,
      blockedBy: random.next() < 0.4 ? [`n${random.below(8)}`] : [],
    }));

    for (const _ of nodes) {
      const readiness = new Readiness(nodes);
      for (const { id } of nodes) assert.equal(readiness.isClear(id), readiness.obstacles(id).length === 0);
      for (const node of readiness.ready()) node.status = 'completed';
    }

    const isFinished = nodes.every(({ status }) => status === 'completed');
    assert.equal(isFinished, findCycles(nodes).length === 0, `seed ${seed}`);
    outcomes.add(isFinished);
  }
  assert.equal(outcomes.size, 2);
});

test('a ring of 50,000 is found', () => {
  const nodes = Array.from({ length: 50_000 }, (_, index) => ({
    id: `${index}`,
    blockedBy: [`${(index + 1) % 50_000}`],
  }));
  assert.equal(findCycles(nodes)[0].length, 50_001);
});

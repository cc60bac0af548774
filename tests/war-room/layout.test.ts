import assert from 'node:assert/strict';
import { test } from 'node:test';
import { layOut } from '../../src/war-room/page/parts/layout.ts';
import { seeded } from '../support/random.ts';

test('no two nodes overlap, whatever the graph, and without cycles every edge runs to the right', () => {
  for (let seed = 0; seed < 300; seed++) {
    const random = seeded(seed);
    const mayCycle = seed % 2 === 0;
    const nodes = random.some(24, (index) => ({
      id: `n${index}`,
      after: random.some(3, () => `n${random.below(mayCycle ? 30 : index)}`),
    }));
    const { places, edges, columns, rows } = layOut(nodes.toReversed());

    assert.equal(
      new Set([...places.values()].map(({ column, row }) => `${column} ${row}`)).size,
      nodes.length,
    );
    for (const { column, row } of places.values())
      assert.ok(column >= 0 && column < columns && row >= 0 && row <= rows - 1);
    for (const [from, to] of mayCycle ? [] : edges)
      assert.ok(places.get(from).column < places.get(to).column);
  }
});

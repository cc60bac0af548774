import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mergeValues } from '../../../src/core/specs/merge/values.ts';
import { seeded } from '../../support/random.ts';

const noConflict = (rivals) => assert.fail(`a conflict in ${JSON.stringify(rivals)}`);

test('merged lists keep what either side added, lose what either removed, and keep the order', () => {
  for (let seed = 0; seed < 1_000; seed++) {
    const random = seeded(seed);
    const base = random.some(6, (index) => `base${index}`);
    const edit = (side) =>
      [...base, undefined].flatMap((item, index) => [
        ...random.some(1, () => `${side}${index}`),
        ...(item && random.next() < 0.8 ? [item] : []),
      ]);
    const [ours, theirs] = [edit('ours'), edit('theirs')];

    const merged = mergeValues({ base, ours, theirs }, noConflict);
    const isKept = (item) => !base.includes(item) || (ours.includes(item) && theirs.includes(item));
    assert.deepEqual(
      merged.toSorted(),
      [...new Set([...ours, ...theirs])].filter(isKept).sort(),
      `seed ${seed}`,
    );

    for (const side of [ours, theirs]) {
      assert.deepEqual(
        merged.filter((item) => side.includes(item)),
        side.filter(isKept),
        `seed ${seed}`,
      );
    }
  }
});

test("one side's reordering is kept, and two that differ conflict", () => {
  const base = ['a', 'b', 'c'];

  assert.deepEqual(mergeValues({ base, ours: [...base, 'd'], theirs: ['c', 'a', 'b'] }, noConflict), [
    'c',
    'a',
    'b',
    'd',
  ]);
  assert.equal(
    mergeValues({ base, ours: ['b', 'a', 'c'], theirs: ['c', 'a', 'b'] }, () => 'conflict'),
    'conflict',
  );
});

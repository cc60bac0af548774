/* What the demo's model "writes". The bug in `split.js` is real, and so is the test that finds it. */

export const demoGoal = 'Build a library that splits a bill between friends, to the cent.';

export const demoSource: [name: string, text: string] = [
  'fixture: notes on splitting bills',
  'Money is counted in whole cents. The shares of a bill must add up to its total, so the cents that are left over go to the first payers, one each.',
];

export const demoSpec = `# Split a bill

> A fixture: the demo's model gives recorded answers.

## Scope

One function, \`split(cents, people)\`, which returns each person's share in whole cents.

## Acceptance criteria

1. A bill that divides evenly gives equal shares.
2. The shares always add up to the bill.
3. Fewer than one person is refused.
`;

export const faultyLine = '  return Array.from({ length: people }, () => share);';
export const repairedLine =
  '  return Array.from({ length: people }, (_, index) => share + (index < cents % people ? 1 : 0));';

export const demoFiles = {
  justfile: 'test:\n    node --test\n',
  'package.json': '{ "name": "split-a-bill", "private": true, "type": "module" }\n',
  'split.js': `export function split(cents, people) {
  if (!(people >= 1)) throw new RangeError('Somebody has to pay.');

  const share = Math.floor(cents / people);
${faultyLine}
}
`,
  'split.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from './split.js';

test('an even bill gives equal shares', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test('the shares add up to the bill', () => {
  assert.equal(split(1000, 3).reduce((sum, share) => sum + share), 1000);
});

test('somebody has to pay', () => {
  assert.throws(() => split(1000, 0), RangeError);
});
`,
};

/** A package with one function and one test, and no justfile yet. */
export const files = {
  'README.md': '# Cart\n\nAdds up a basket. Prices are in cents.\n',
  'package.json': '{ "name": "cart", "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/cart.js': `export function total(prices) {
  return prices.reduce((sum, price) => sum + price, 0);
}
`,
  'test/cart.test.js': `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds the prices', () => assert.equal(total([250, 749]), 999));
`,
};

export const mistake = {
  'src/cart.js': `export function total(prices, discount = 0) {
  const sum = prices.reduce((sum, price) => sum + price, 0);
  return sum * (1 - discount / 100);
}
`,
  'test/cart.test.js': `${files['test/cart.test.js']}test('takes off a discount', () => assert.equal(total([250, 749], 10), 899));\n`,
};

export const repair = {
  'src/cart.js': mistake['src/cart.js'].replace(
    'sum * (1 - discount / 100)',
    'Math.floor((sum * (100 - discount)) / 100)',
  ),
};

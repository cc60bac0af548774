import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { TomlError } from '../../src/platform/toml/cursor.ts';
import { parseToml } from '../../src/platform/toml/parse.ts';
import { TomlDate } from '../../src/platform/toml/scalars.ts';
import { publicData } from '../support/public-data.ts';

const { folder, skip } = publicData('toml-test');

const mapValues = (table, change) =>
  Object.fromEntries(Object.entries(table).map(([key, value]) => [key, change(value)]));
const moment = (text) => ({
  moment: text
    .toUpperCase()
    .replace(' ', 'T')
    .replace(/(\.\d*?)0+(?!\d)/, '$1'),
});

function actual(value) {
  if (value instanceof TomlDate) return moment(value.text);
  if (Array.isArray(value)) return value.map(actual);
  return typeof value === 'object' ? mapValues(value, actual) : value === 0 ? 0 : value;
}

function expected(node) {
  if (Array.isArray(node)) return node.map(expected);

  const { type, value } = node;
  if (typeof value !== 'string') return mapValues(node, expected);
  if (type === 'integer') return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
  if (type === 'float') return actual(Number(value.replace('inf', 'Infinity')));
  return type === 'string' ? value : type === 'bool' ? value === 'true' : moment(value);
}

test('the TOML reader passes toml-test', { skip }, () => {
  const cases = readFileSync(`${folder}/cases.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  const failures = cases.filter((each) => {
    try {
      if (each.expected) assert.deepEqual(actual(parseToml(each.toml)), expected(each.expected));
      else assert.throws(() => parseToml(each.toml), TomlError);
      return false;
    } catch {
      return true;
    }
  });

  assert.ok(cases.length > 600);
  assert.deepEqual(
    failures.map(({ name }) => name),
    [],
  );
});

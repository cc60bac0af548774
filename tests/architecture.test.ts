import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { referencePages } from '../scripts/reference-pages.ts';
import { checkout } from './support/repository.ts';

const source = join(checkout, 'src');
const files = readdirSync(source, { recursive: true }).filter((file) => file.endsWith('.ts'));
const levels = { platform: 0, core: 1, tools: 2, server: 3, cli: 3, 'war-room': 3, 'main.ts': 4 };

function importsOf(file, { types }) {
  const text = readFileSync(join(source, file), 'utf8');
  const found = text.matchAll(/^(?:import|export) (type )?[^;'=(]*?from '([^']+)'|\bimport\('([^']+)'\)/gm);
  return [...found].filter(([, isType]) => types || !isType).map(([, , plain, dynamic]) => plain ?? dynamic);
}

function ownImportsOf(file, options) {
  const paths = importsOf(file, options).filter((path) => path.startsWith('.') && path.endsWith('.ts'));
  return paths.map((path) => join(dirname(file), path));
}

test('imports point down: doors, tools, core, platform', () => {
  assert.ok(files.length > 50);

  for (const file of files) {
    for (const imported of ownImportsOf(file, { types: true })) {
      const [from, to] = [file, imported].map((path) => path.split('/')[0]);
      assert.ok(from === to || levels[from] > levels[to], `${file} imports ${imported}`);
    }
  }
});

test('no module imports itself, however indirectly', () => {
  const cleared = new Set();
  const visit = (file, trail) => {
    assert.ok(!trail.includes(file), [...trail, file].join(' → '));
    if (cleared.has(file)) return;
    for (const imported of ownImportsOf(file, { types: false })) visit(imported, [...trail, file]);
    cleared.add(file);
  };
  for (const file of files) visit(file, []);
});

test('the product needs no package at run time', () => {
  const manifest = JSON.parse(readFileSync(join(checkout, 'package.json'), 'utf8'));
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /dependencies/i.test(key)),
    ['devDependencies'],
  );

  const outside = files
    .flatMap((file) => importsOf(file, { types: true }))
    .filter((path) => !/^(\.|node:)/.test(path));
  assert.deepEqual(outside, []);
});

test('docs/reference is current; `just reference` rewrites it', async () => {
  const pages = await referencePages();
  assert.deepEqual(readdirSync(join(checkout, 'docs/reference')).sort(), [...pages.keys()].sort());
  for (const [name, text] of pages)
    assert.equal(readFileSync(join(checkout, 'docs/reference', name), 'utf8'), text);
});

import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scenario } from '../../../support/repository.ts';

const guide = `# Guide

About the board.

## Flashing

\`\`\`sh
# not a heading
\`\`\`
Hold the reset button while flashing the board.

Power
-----
The board takes five volts.
`;

async function search(foundry, query) {
  const { sections } = await foundry.call('code', { action: 'search-docs', query });
  return sections.map(({ file, line, heading }) => `${file}:${line} ${heading}`);
}

test('sections are ranked, with the line that answers', async (t) => {
  const { foundry } = await scenario(t, {
    'docs/guide.md': guide,
    'docs/windows.md': `\ufeff${guide.replaceAll('volts', 'amperes').replaceAll('\n', '\r\n')}`,
    'wiring.rst': 'Pins\n====\n\nThe probe needs ground.\n',
    'main.c': '// volts\n',
  });

  assert.deepEqual((await search(foundry, 'how do I flash a board?')).slice(0, 2).sort(), [
    'docs/guide.md:10 Guide > Flashing',
    'docs/windows.md:10 Guide > Flashing',
  ]);
  assert.deepEqual(await search(foundry, 'volt'), ['docs/guide.md:14 Guide > Power']);
  assert.deepEqual(await search(foundry, 'ampere'), ['docs/windows.md:14 Guide > Power']);
  assert.deepEqual(await search(foundry, 'probes'), ['wiring.rst:4 Pins']);
  assert.deepEqual(await search(foundry, 'zebra'), []);
});

test('the search follows edits, and skips ignored files', async (t) => {
  const { repo, foundry } = await scenario(t, {
    'a.md': '# A\nzebra\n',
    '.gitignore': 'out.md\n',
    'out.md': 'zebra\n',
  });
  assert.deepEqual(await search(foundry, 'zebra'), ['a.md:2 A']);

  repo.write({ 'a.md': '# A\nhorse\n', 'b.md': '# B\n\nzebra\n' });
  assert.deepEqual(await search(foundry, 'zebra'), ['b.md:3 B']);

  rmSync(join(repo.root, 'b.md'));
  assert.deepEqual(await search(foundry, 'zebra'), []);
});

test('a document saved as UTF-16 is named, not silently left out', async (t) => {
  const { repo, foundry } = await scenario(t);
  repo.write({ 'a.md': Buffer.from('\ufeffzebra', 'utf16le') });

  const { structuredContent } = await foundry.callTool('code', { action: 'search-docs', query: 'zebra' });
  assert.deepEqual(structuredContent.meta.warnings, ['Not searched: a.md (UTF-16).']);
});

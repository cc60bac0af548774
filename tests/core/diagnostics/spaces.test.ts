import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { test } from 'node:test';
import { causesOf, headline } from '../../../src/core/diagnostics/digest.ts';
import { withoutColour } from '../../../src/platform/terminal.ts';
import { captured, capturedFolder, digestIn, digestOf } from '../../support/digest.ts';
import { scenario } from '../../support/repository.ts';

const names = readdirSync(capturedFolder).map((file) => file.replace(/\.log$/, ''));
const headlines = (digest) => causesOf(digest).map(headline);
const spaced = (text) =>
  text.replace(/\b(?:src|tests?|cart|shop|app|lib)\/|(?<=\/project\/)tests'/g, 'my $&');

test("spaces, brackets and quotes in the project's path change no cause", async () => {
  for (const root of ['/home/a clone (2) é', "/home/the team's app"]) {
    for (const name of names) {
      const output = captured(name)
        .replaceAll('file:///project', `file://${encodeURI(root)}`)
        .replaceAll('/project', root);

      assert.deepEqual(
        headlines(await digestIn(root, output)),
        headlines(await digestOf(captured(name))),
        name,
      );
    }
  }
});

test("a space in one of the project's folders stays in the path", async () => {
  // Vitest's frames can be told from a function's name only by the files on disk.
  for (const name of names.filter((each) => !each.startsWith('vitest'))) {
    const output = withoutColour(captured(name));

    assert.deepEqual(
      headlines(await digestOf(spaced(output))),
      headlines(await digestOf(output)).map(spaced),
      name,
    );
  }
});

test('a sentence that ends in a file name is not a path with spaces', async () => {
  for (const line of ['ERROR could not load conf.py', 'FAIL could not load src/conf.js']) {
    const digest = await digestOf(line);

    assert.deepEqual([headlines(digest), digest.excerpts], [[], [line]]);
  }
});

test('the files on disk tell a path with spaces from the words before it', async (t) => {
  const { foundry } = await scenario(t, {
    justfile: 'check:\n  @cat out.log; exit 1\n',
    'out.log': `#8 0.41 my old src/main.c:2:1: error: bad\n${spaced(captured('vitest'))}`,
    'my old src/main.c': '',
    'my test/cart.test.js': '',
    'my test/tax.test.js': '',
  });

  const { text } = await foundry.fail('run_recipe', { recipe: 'check' });

  assert.match(text, /JOB_FAILED: my old src\/main\.c:2: bad$/m);
  assert.match(text, /^my test\/tax\.test\.js:1: Error: Cannot find module/m);
});

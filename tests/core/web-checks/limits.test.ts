import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runSandboxed } from '../../../src/core/sandbox/run.ts';
import { freePort } from '../../../src/core/web-checks/check-app.ts';
import { checkerFlag } from '../../../src/core/web-checks/plan.ts';
import { entry } from '../../support/repository.ts';
import { noIsolation, worktree } from '../../support/sandbox.ts';

const app = `
const filled = (text) => text.repeat(16e6 / text.length) + 'The end';
const pages = {
  '/words': () => filled('a b\\n'),
  '/table': () => filled('<tr><td>Some product, in stock</td><td>12 &euro;</td></tr>\\n'),
  '/over': () => 'x'.repeat(17e6),
  '/gallery': () => Array.from({ length: 101 }, (_, index) => '<img src="/' + (index || 'over') + '">').join(''),
};
require('node:http').createServer(({ url }, response) => {
  response.writeHead(200, { 'content-type': 'text/html' }).end(pages[url]?.());
}).listen(process.env.PORT, '127.0.0.1');`;

test('a checker with a small heap reads a body of 16 MiB, and refuses a larger one', async (t) => {
  const { sandbox } = worktree(t, noIsolation, { 'app.cjs': app });
  const checks = [
    { path: '/words', text: 'b The end' },
    { path: '/table', kind: 'page', text: '12 € The end' },
    { path: '/over' },
    { path: '/gallery', kind: 'page' },
  ];
  const plan = {
    serve: ['node', 'app.cjs'],
    port: await freePort(),
    checks,
    startTimeout: 30,
    checkTimeout: 30,
  };
  const finished = new AbortController();
  let output = '';

  await runSandboxed(sandbox, ['node', '--max-old-space-size=96', entry, checkerFlag, JSON.stringify(plan)], {
    signal: finished.signal,
    onOutput: (chunk) => {
      output += chunk;
      if (output.endsWith('"done":true}\n')) finished.abort();
    },
  });
  assert.ok(finished.signal.aborted, output);

  const results = output.split('\n', checks.length).map((line) => JSON.parse(line).result);
  assert.deepEqual(
    results.map(({ failures, notes }) => [...failures, ...notes]),
    [
      [],
      [],
      ['The request failed: its answer is larger than 16 MiB'],
      ['Only the first 100 files and inline scripts were checked.'],
    ],
  );
});

test('more than 25 checks are refused before the app starts', async (t) => {
  const { check } = worktree(t, noIsolation);
  await assert.rejects(check(Array(26).fill({ path: '/' })), /25/);
});

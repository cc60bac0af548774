import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readMarkup } from '../../../src/core/web-checks/html.ts';
import { isRunning, processIdentity } from '../../../src/platform/process-table.ts';
import { eventually } from '../../support/eventually.ts';
import { seeded } from '../../support/random.ts';
import { appWith, listen, noIsolation, worktree } from '../../support/sandbox.ts';

/** Only the essentials are on PATH, so there is no browser. */
function app(t, routes) {
  const place = worktree(t, noIsolation, { 'app.cjs': appWith(routes) });
  place.sandbox.env.PATH = place.repo.bin;
  return place;
}

test('endpoints are checked for status and text, and the app is stopped afterwards', async (t) => {
  const { check } = app(t, {
    '/health': [200, {}, '{"ok":true}'],
    '/old': [302, { location: '/health' }],
    '/quiet': [204],
  });
  const { results, output } = await check([
    { path: '/health', text: '"ok":true' },
    { path: '/old', text: 'ok' },
    { path: '/old', status: 302 },
    { path: '/gone', status: 404 },
    { path: '/gone' },
    { path: '/health', text: 'fine' },
    { path: '/quiet' },
    { path: '/quiet', status: 200 },
  ]);

  assert.deepEqual(
    results.map((result) => result.passed),
    [true, true, true, true, false, false, true, false],
  );
  assert.deepEqual(results[4].failures, ['The status is 404, not 200. It says "Not here".']);
  await eventually(() => !isRunning(processIdentity(Number(output.match(/pid (\d+)/)[1]))));
});

test('without a browser, pages are checked statically and labelled so', async (t) => {
  const { check } = app(t, {
    '/': '<h1>Fish &amp;\n <b>ch</b>ips</h1><script>neverRun()</script>',
    '/broken': '<link rel=stylesheet href=a.css><script>let = = "Hidden"</script>',
  });
  const checks = [
    { path: '/', kind: 'page', text: 'Fish & chips' },
    { path: '/broken', kind: 'page', text: 'Hidden' },
  ];
  const { results, staticReason } = await check(checks);

  assert.match(staticReason, /not installed/);
  assert.deepEqual(
    results.map(({ method, passed }) => [method, passed]),
    [
      ['static', true],
      ['static', false],
    ],
  );
  assert.match(
    results[1].failures.join(),
    /"Hidden" is missing.*SyntaxError.*a\.css failed to load: status 404/,
  );
});

test('a browser that does not start gives static checks and the reason', async (t) => {
  const { repo, check } = app(t, { '/': 'Hello' });
  repo.write({ '../bin/chromium': '#!/bin/sh\necho "No usable sandbox" >&2; exit 1' });
  const { results, staticReason } = await check([{ path: '/', kind: 'page' }]);

  assert.deepEqual([results[0].passed, results[0].method], [true, 'static']);
  assert.match(staticReason, /No usable sandbox/);
});

test('nothing outside the app is requested', async (t) => {
  let requests = 0;
  const { url, port } = await listen(t, (_, response) => response.end(String(++requests)));
  const { check } = app(t, { '/': `<img src="${url}/a.png">`, '/away': [302, { location: url }] });

  const { results } = await check([{ path: '/', kind: 'page' }, { path: '/away' }]);
  assert.deepEqual(
    results.map(({ passed, notes }) => [passed, notes.length]),
    [
      [true, 1],
      [false, 1],
    ],
  );

  for (const path of [url, url.slice(5), `@127.0.0.1:${port}`])
    await assert.rejects(check([{ path }]), /not a path/);
  assert.equal(requests, 0);
});

test('an app that does not start, or crashes, fails with its own words', async (t) => {
  const { check } = app(t, { '/': 'crash' });
  const crashed = await check([{ path: '/' }]);
  const unstarted = await check([{ path: '/' }], { serve: ['node', 'missing.js'] });

  assert.deepEqual([crashed.results[0].passed, unstarted.results], [false, []]);
  assert.match(crashed.output, /out of cheese/);
  assert.equal(unstarted.failure, 'The app exited with 1.');
  assert.match(unstarted.output, /Cannot find module/);
  assert.match(
    (await check([{ path: '/' }], { serve: ['no-such-program'] })).failure,
    /could not be started/,
  );
});

test('an app that never listens, or never answers, runs out of time', async (t) => {
  const { check } = app(t, { '/': 'hang' });
  const [silent, hanging] = await Promise.all([
    check([{ path: '/' }], { serve: ['sleep', '100'], timeout: 1 }),
    check([{ path: '/' }], { timeout: 4 }),
  ]);

  assert.ok(![...silent.results, ...hanging.results].some(({ passed }) => passed));
  assert.match(silent.failure, /did not (listen|finish).* within/);
  assert.match(hanging.failure ?? hanging.results[0].failures[0], /within \d s/);
});

test('a list of checks that could not fail, or has a slip in it, is refused', async (t) => {
  const { check } = app(t, {});
  await assert.rejects(check([]), { code: 'VALIDATION_ERROR' });
  await assert.rejects(check([{ path: '/', txt: 'a' }]), /txt/);
});

test('any markup is read, and scripts and comments never count as text', () => {
  const pieces = [
    '<',
    '>',
    '"',
    "'",
    '=',
    '<a ',
    '&#',
    '&#x110000;',
    ';',
    '<!--',
    '-->',
    '<script>',
    '</',
    ' ',
    'a',
  ];

  for (let seed = 0; seed < 500; seed++) {
    const { some, pick } = seeded(seed);
    const rest = some(30, () => pick(pieces)).join('');
    const { text } = readMarkup(
      `<p title=">secret">Seen</p><!-- secret --><SCRIPT>"<p>secret"</script>${rest}`,
    );
    assert.ok(text.includes('Seen') && !text.includes('secret'), rest);
  }
});

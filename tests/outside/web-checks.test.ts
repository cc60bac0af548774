import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { measureIsolation } from '../../src/core/sandbox/isolation.ts';
import { missionScenario, task } from '../support/missions.ts';
import { checkout } from '../support/repository.ts';
import { appWith, listen, worktree } from '../support/sandbox.ts';

const isolation = await measureIsolation({ PATH: '/usr/bin:/bin' });
const page = (path, more = {}) => ({ path, kind: 'page', ...more });

test('pages are run in Chromium, inside the sandbox', async (t) => {
  let requests = 0;
  const { url } = await listen(t, (_, response) => response.end(String(++requests)));

  const routes = {
    '/': `<script>alert('Hi'); fetch('/data').then((r) => r.text()).then((text) => document.body.append(text))</script><body>`,
    '/data': 'From the server',
    '/late': `<body><script>setTimeout(() => document.body.append('At last'), 800)</script>`,
    '/outside': `<script src="${url}/a.js"></script>`,
    '/empty': [404, {}, ''],
    '/throws': '<script>missing()</script>',
    '/rejects': `<script>Promise.reject(new Error('refused')); console.error('logged')</script>`,
    '/noisy': `<script>for (let i = 0; i < 1001; i++) console.error('harmless', i); missing()</script>`,
    '/hidden': '<p hidden>Secret</p><img src="gone.png">',
  };
  const { results, failure } = await worktree(t, isolation, { 'app.cjs': appWith(routes) }).check(
    [
      page('/', { text: 'From the server' }),
      page('/late', { text: 'At last' }),
      page('/outside'),
      page('/empty', { status: 404 }),
      page('/throws', { allowed_errors: ['missing is not'] }),
      page('/throws'),
      page('/rejects'),
      page('/hidden', { text: 'Secret' }),
      page('/noisy', { allowed_errors: ['harmless'] }),
    ],
    { timeout: 120 },
  );
  const failures = results.map((result) => result.failures.join(' | '));

  assert.equal(failure, undefined);
  assert.deepEqual(failures.slice(0, 5), ['', '', '', '', '']);
  assert.match(failures[5], /ReferenceError: missing is not defined/);
  assert.match(failures[6], /console.error: logged.*Error: refused/s);
  assert.match(failures[7], /"Secret" is missing.*gone\.png failed to load: status 404/);
  assert.match(failures[8], /^Uncaught ReferenceError/);
  assert.match(results[2].notes[0], /outside the app/);
  assert.equal(requests, 0);

  for (const { method, screenshot } of results) {
    assert.deepEqual(
      [method, Buffer.from(screenshot, 'base64').toString('latin1', 1, 4)],
      ['chromium', 'PNG'],
    );
  }
});

test('a page in an endless loop fails, and the next is still checked', async (t) => {
  const routes = { '/loop': '<script>for (;;);</script>', '/': 'Fine' };
  const { check } = worktree(t, isolation, { 'app.cjs': appWith(routes) });
  const { results } = await check([page('/loop'), page('/', { text: 'Fine' })], { timeout: 40 });

  assert.match(results[0].failures[0], /did not finish within 10 s/);
  assert.deepEqual(results[1].failures, []);
});

test("a blueprint's checks of status and text, as the manual writes them, decide a mission", async (t) => {
  const manual = readFileSync(join(checkout, 'docs/sandbox.md'), 'utf8');
  const blueprint = {
    ...{ version: 1, id: 'site', title: 'Site', description: 'Check it.', workspace: 'repository' },
    goal_template: 'Keep the site working.',
    tasks: [task('verify', 'qa_self_healer')],
    checks: JSON.parse(manual.match(/```json\n(.*?)```/s)[1]),
  };
  const app = appWith({
    '/health': [204],
    '/api/status': '{"ok":true}',
    '/': 'Welcome',
    '/join': `Sign up<script>console.error('ResizeObserver loop')</script>`,
  });
  const files = {
    justfile: 'serve:\n  node app.cjs',
    'app.cjs': app,
    '.foundry/blueprints/site.json': JSON.stringify(blueprint),
  };
  const env = { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '120' };

  const { start, approve, events } = await missionScenario(t, files, {}, { env });
  await start({ blueprint_id: 'site' });
  const { status, reason, sandbox } = await approve();

  assert.deepEqual([status, sandbox], ['completed', 'bubblewrap'], reason);
  assert.deepEqual(
    events('check_result').map(({ name, kind }) => `${name} ${kind}`),
    ['/health endpoint', '/ page', '/api/status endpoint', '/missing endpoint', '/join page'].map(
      (each) => `GET ${each}`,
    ),
  );
});

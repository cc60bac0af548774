import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { tryLock } from '../../src/platform/lock.ts';
import { eventually } from '../support/eventually.ts';
import { FakeProvider, fakeProvider } from '../support/fake-provider.ts';
import { seeded } from '../support/random.ts';
import { listen } from '../support/sandbox.ts';
import { largePlan, recordedMission, thoughts, warRoom } from '../support/war-room.ts';
import { launchBrowser } from './browser.ts';

const markup = '<img src=x onerror="window.ran=1"><script>window.ran=1</script><b>bold</b>';
let browser;

before(async () => {
  browser = await launchBrowser();
});
after(() => browser.close());

/** A page on the War Room. The test fails if it throws, breaks its policy or asks anything of another site. */
async function visit(t, room, place?, options = {}) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'console',
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on('request', (request) => {
    const url = request.url().replace(/^blob:|#.*/g, '');
    if (!url.startsWith(room.origin) || url.includes(room.token)) faults.push(url);
  });
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));

  await page.goto(`${room.origin}/#token=${room.token}`);
  await page.getByRole('navigation').waitFor();
  if (place) await page.goto(`${room.origin}/#/${place}`);
  return page;
}

const button = (page, name) => page.getByRole('button', { name, exact: true });
const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

test('the demo goes from one click to verified, across a reload and a restart of the server', async (t) => {
  const { room } = await warRoom(t, {}, { env: { FOUNDRY_MCP_API_TOKEN: 'my-own-token' } });
  const page = await visit(t, room);
  await sees(page, '.empty', 'No missions yet');
  await button(page, 'Run the demo').click();
  await page.locator('.gate .markdown h3').waitFor();
  assert.ok(!page.url().includes('token'));

  await page.reload();
  await button(page, 'Approve').click();
  await page.locator('.gate').waitFor({ state: 'detached' });
  await room.stop('SIGKILL');
  await sees(page, '.connection', 'Reconnecting');
  await room.start();

  await sees(page, 'h1', 'Completed');
  assert.deepEqual(await page.locator('.steps li').allInnerTexts(), ['Bug detected', 'Patching', 'Verified']);
  assert.match(await page.locator('.beats').innerText(), /1 failed.*Patching.*passed.*Verified/s);
  assert.match(await page.locator('.facts').innerText(), /\$0\.00\s+of \$2\.00.*Sandbox/s);
  assert.equal(await page.locator('.node.good').count(), 5);
  // The mission may have ended before the server did, and then the page has yet to reconnect.
  await eventually(async () => (await page.locator('.connection').innerText()) === '');

  await page.getByRole('tab', { name: 'Changes' }).click();
  await page.locator('.diff .removed').first().waitFor();
  await page.getByRole('tab', { name: 'Files' }).click();
  await button(page, 'justfile').click();
  await sees(page, '.source', 'test');
});

test('a rejection, by keyboard alone in a narrow window, cancels the mission', async (t) => {
  const { room } = await warRoom(t);
  const page = await visit(t, room, undefined, { viewport: { width: 380, height: 700 } });
  const press = async (name) => {
    await button(page, name).waitFor();
    await eventually(async () => {
      await page.keyboard.press('Tab');
      return (await page.evaluate(() => document.activeElement.textContent)) === name;
    });
    await page.keyboard.press('Enter');
  };

  await press('Run the demo');
  await press('Reject');
  await sees(page, 'h1', 'Cancelled');
  await sees(page, '.notice', 'was rejected');
  assert.equal(await page.locator('.gate').count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
});

test('no event is lost or shown twice across a restart, and a new token is asked for', async (t) => {
  const { repo, room } = await warRoom(t, {}, { env: { FOUNDRY_MCP_API_TOKEN: 'my-own-token' } });
  const mission = recordedMission(repo);
  const page = await visit(t, room, 'missions/mission-1');
  const think = (text) => mission.record(...thoughts(1, () => text));

  await think('Before');
  await sees(page, '.thought', 'Before');
  await room.stop();
  await think('Meanwhile');
  await room.start();
  await think('After');
  await sees(page, '.thought', 'After');
  assert.deepEqual(await page.locator('.thought p').allInnerTexts(), ['Before', 'Meanwhile', 'After']);

  await room.stop();
  room.options.env = {};
  await room.start();
  await page.getByLabel('Link or token').fill(room.link);
  await button(page, 'Open').click();
  await sees(page, '.thought', 'After');
});

test('behind a proxy that closes streams cleanly or answers for itself, the page follows to the end', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const streams = [];
  let isDown = false;

  const { url } = await listen(t, async (request, response) => {
    if (isDown) return response.writeHead(503).end('<h1>Service Unavailable</h1>');

    const answer = await room.open(request.url, { headers: request.headers });
    answer.on('error', () => {}).pipe(response.writeHead(answer.statusCode, answer.headers));
    if (request.url.includes('/events')) streams.push(() => answer.unpipe(response) && response.end());
  });
  const page = await visit(t, { origin: url, token: room.token }, 'missions/mission-1');
  await page.locator('.gate').waitFor();

  streams[0]();
  await mission.record(...thoughts(1));
  await sees(page, '.thought', 'Thought 0');

  isDown = true;
  await sees(page, '.connection', 'Reconnecting');
  isDown = false;

  const over = page.waitForResponse((response) => response.status() === 204);
  await mission.record({ type: 'mission_status_change', status: 'completed' });
  await sees(page, 'h1', 'Completed');
  await over;
});

test('events that cannot be drawn use up none of the connections that a browser allows', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const page = await visit(t, room, 'missions/mission-1');
  await page.locator('.gate').waitFor();

  for (let round = 0; round < 7; round++) {
    const resumed = page.waitForResponse(`**/events?after=${mission.state.sequence + 1}`);
    await mission.record({ type: 'code_diff', task_id: 'build' } as never);
    await resumed;
  }
  await mission.record(...thoughts(1));
  await sees(page, '.thought', 'Thought 0');
});

test('markup in a title, spec, thought, diff, artifact, log or entity stays text', async (t) => {
  const { repo, room } = await warRoom(t, { justfile: 'show:\n    @cat markup\n', markup });
  const mission = recordedMission(repo, {
    title: markup,
    spec: `# Plan\r\n\r\n- ${markup}\r\n  - [link](javascript:1)\r\n\r\n| a |\n|-|\n| ${markup} |`,
  });
  const artifacts = '.foundry/local/missions/mission-1/artifacts';
  repo.write({ [`${artifacts}/a.html`]: markup, [`${artifacts}/b.svg`]: markup });
  await mission.record(...thoughts(1, () => markup), {
    type: 'code_diff',
    task_id: 'build',
    message: markup,
    files: ['a'],
    diff: `@@ -0,0 +1 @@\n+${markup}`,
  });
  await repo.cli(['run_recipe', 'show']);
  await repo.cli([
    'create_entities',
    '--json',
    JSON.stringify({ entities: [{ name: markup, entityType: 'x', observations: [markup] }] }),
  ]);

  const page = await visit(t, room);
  const isText = async (...selectors) => {
    for (const selector of selectors) await sees(page, selector, markup);
    assert.equal(await page.locator('main :is(img, script, b, [href^=javascript])').count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  };

  await isText('.row');
  await page.locator('.row').click();
  await isText('h1', '.node', '.gate li', '.gate td', '.thought');
  await page.getByRole('tab', { name: 'Changes' }).click();
  await isText('summary', '.added');
  await page.getByRole('tab', { name: 'Files' }).click();
  await isText('.source');
  await button(page, 'b.svg').click();
  await isText('.source');
  await page.keyboard.press('3');
  await isText('.log');
  await page.keyboard.press('4');
  await isText('h2', '.observations');
});

test('whatever its Markdown, every word of a specification is shown at the gate, in order', async (t) => {
  const random = seeded(3);
  const marks = [
    '',
    '# ',
    '- ',
    '    - ',
    '  1. ',
    '> ',
    '| ',
    '|-|',
    '```',
    '```\n',
    '~~~~\n',
    '**',
    '*',
    '`',
    '<!-- ',
    '---\n',
    '\n',
    '\r',
  ];
  const words = Array.from({ length: 3_000 }, (_, index) => `w${index}w`);
  const spec = words
    .map((word) => `${random.pick(marks)}${word}${random.pick(['\n', '\r\n', ' '])}`)
    .join('');

  const { repo, room } = await warRoom(t);
  recordedMission(repo, { spec });
  const page = await visit(t, room, 'missions/mission-1');
  assert.deepEqual((await page.locator('.gate .markdown').innerText()).match(/w\d+w/g), words);
});

test('a long mission opens at its newest thoughts, with its screenshots and cost', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const page = await visit(t, room);
  repo.write({ '.foundry/local/missions/mission-1/artifacts/frame.png': await page.screenshot() });
  await mission.record(
    ...thoughts(10_000),
    { type: 'browser_frame', task_id: 'verify', round: 0, url: '/', path: 'frame.png' },
    { type: 'cost_reserved', task_id: 'build', reservation: 'a', provider: 'openai', amount: 9e8 },
    { type: 'cost_settled', task_id: 'build', reservation: 'a', outcome: 'succeeded', amount: 5e8 },
    { type: 'cost_reserved', task_id: 'build', reservation: 'b', provider: 'openai', amount: 25e7 },
  );

  await page.locator('.row').click();
  await sees(page, '.facts', /\$0\.50.*\$0\.25 reserved/);
  await sees(page, '.thought', 'Thought 9999');
  await eventually(() => page.locator('.screenshot').evaluate((image) => image.naturalWidth > 0));
  assert.equal(await page.locator('.line').count(), 200);

  await page.getByRole('button', { name: 'Show earlier' }).click();
  assert.equal(await page.locator('.line').count(), 400);
  await page.getByLabel('Department').selectOption('qa_self_healer');
  assert.equal(await page.locator('.line').count(), 0);
});

test('a blueprint is previewed, filled in and started under a lower budget', async (t) => {
  const provider = new FakeProvider();
  await provider.start();
  provider.otherwise = { end: 'hang', edit: () => [] };
  t.after(() => provider.stop());

  const { room } = await warRoom(t, { justfile: 'lint:\n    false\n' }, { env: provider.env('openai') });
  const page = await visit(t, room, 'missions/new');
  await page.getByRole('radio', { name: /failing recipe/i }).check();
  await page.locator('.node').first().waitFor();
  await page.getByLabel('Provider').first().selectOption('openai');
  await page.getByLabel('Budget').fill('1.5');

  await page.locator('[data-parameter]').first().fill('lnit');
  await button(page, 'Start mission').click();
  await sees(page, '[role=alert]', 'lnit');

  await page.locator('[data-parameter]').first().fill('lint');
  await button(page, 'Start mission').click();
  await sees(page, '.facts', 'of $1.50');
  await sees(page, '.subtitle', 'lint');
  await eventually(() => provider.requests.length > 0);

  page.on('dialog', (dialog) => dialog.accept());
  await button(page, 'Cancel mission').click();
  await sees(page, 'h1', 'Cancelled');
  await eventually(() => provider.requests[0].closed);
});

test("an agent's work on a spec of 2,000 tasks shows live", async (t) => {
  const { repo, room } = await warRoom(t, { justfile: 'test:\n    @true\n' });
  const foundry = await repo.connect();
  await foundry.call('spec', largePlan(20, 100));
  const page = await visit(t, room, 'specs');
  await page.locator('.row').click();

  await foundry.call('task', { action: 'start', task_id: 'task-1-3', owner: 'driver-agent' });
  await page
    .locator('.card', { hasText: 'Who holds what' })
    .locator('.row', { hasText: 'driver-agent' })
    .click();
  await sees(page, '.node[aria-pressed=true]', 'task-1-3');

  await foundry.call('task', { action: 'update', task_id: 'task-1-3', checks: ['test'] });
  await foundry.call('task', {
    action: 'complete',
    task_id: 'task-1-3',
    completion_note: 'It uses the driver now.',
  });
  await sees(page, '.evidence', 'test');

  await page.getByLabel('Filter tasks').fill('module 1999');
  await page.locator('.scrolling .row').click();
  await sees(page, '.node[aria-pressed=true]', 'module 1999');
  await page.getByRole('tab', { name: 'Journal' }).click();
  await sees(page, '.entry', 'It uses the driver now.');
});

test('a running job is watched and cancelled, and memory is walked', async (t) => {
  const { repo, room } = await warRoom(t, { justfile: 'serve:\n    @echo "listening (a+b)"; sleep 600\n' });
  const foundry = await repo.connect();
  const page = await visit(t, room, 'jobs');
  const running = foundry.callTool('run_recipe', { recipe: 'serve' });

  await sees(page, '.log', 'listening');
  await page.getByLabel('Search the whole log').fill('(a+b');
  await sees(page, '[data-key=matches]', 'listening');
  await button(page, 'Cancel job').click();
  await sees(page, '.badge', 'Cancelled');
  await running;

  const entities = ['Checkout', 'Gateway', 'Basket'].map((name) => ({
    name,
    entityType: 'component',
    observations: [`About ${name}`],
  }));
  await foundry.call('create_entities', { entities });
  await foundry.call('create_relations', {
    relations: [{ from: 'Checkout', to: 'Gateway', relationType: 'calls' }],
  });
  await page.getByRole('link', { name: 'Memory' }).click();
  await page.getByLabel('Search memory').fill('checkout');
  await page.locator('.row', { hasText: 'Checkout' }).click();
  await page.locator('.node', { hasText: 'Gateway' }).click();
  await sees(page, '.entry', 'About Gateway');

  await page.goBack();
  await sees(page, '.entry', 'About Checkout');
  assert.equal(await page.getByLabel('Search memory').inputValue(), 'checkout');
});

test("a failed review does not look like a pass, nor Go's packages like no tests", async (t) => {
  const provider = await fakeProvider(t);
  provider.otherwise = { json: { verdict: 'fail', summary: 'It is vague.', findings: [] } };
  const { repo, room } = await warRoom(t, {
    justfile: "test:\n    @printf 'ok  \\texample.test/a\\t0.01s\\n'\n",
  });
  const foundry = await repo.connect({ env: provider.env('openai') });

  await foundry.call('run_recipe', { recipe: 'test' });
  const { spec_id } = await foundry.call('spec', largePlan(1, 1));
  await foundry.call('review', { action: 'spec', spec_id });

  const page = await visit(t, room, 'jobs');
  await sees(page, '.notice.bad', 'Verdict: fail');
  assert.equal(await page.locator('.row .good').count(), 1);
  await page.locator('.row', { hasText: 'just test' }).click();
  await sees(page, '.muted', '1 package passed');
});

test('the gate keeps the shape of a specification, hides nothing in it, and keeps its buttons in view', async (t) => {
  const { repo, room } = await warRoom(t);
  const shaped =
    'Title\n=====\n\n1. First\n\n   More\n\n   ```\n   a()\n   ```\n2. Second\n\nThen:\n\n    b()\n      c()\n';
  const nested = `${'- '.repeat(10_000)}deep`;
  recordedMission(repo, {
    spec: `${shaped}\n\u202Eevil\u{E0041}\n\n${nested}\n${'\nText.\n'.repeat(80)}\nThe end.`,
  });
  const page = await visit(t, room, 'missions/mission-1');

  await sees(page, '.gate h3', 'Title');
  assert.deepEqual(await page.locator('.gate ol > li > *').allInnerTexts(), [
    'First',
    'More',
    'a()',
    'Second',
  ]);
  assert.equal(await page.locator('.gate .markdown > pre').innerText(), 'b()\n  c()');
  await sees(page, '.gate p', '‹U+202E›evil‹U+E0041›');

  await page.getByText('The end.').scrollIntoViewIfNeeded();
  assert.ok((await button(page, 'Approve').boundingBox()).y >= 0);
});

test('each gate says what its task will do, and a double click approves only one', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const gated = (id) => [
    { type: 'approval_request', task_id: id, reason: 'It asks first.' },
    { type: 'task_status_change', task_id: id, status: 'awaiting_approval' },
  ];
  const tasks = ['drop', 'wipe'].map((id) => ({
    id,
    department: 'engineer',
    title: id,
    description: `Will ${id} the tables.`,
    dependencies: ['build'],
  }));
  await mission.record({ type: 'tasks_planned', tasks }, ...gated('drop'), ...gated('wipe'));
  // Otherwise the approval starts a coordinator, whose events race with the clicks below.
  const release = tryLock(mission.ownerLock);

  const page = await visit(t, room, 'missions/mission-1');
  await sees(page, '.gate', 'Will wipe the tables.');
  const decided = [];
  page.on(
    'request',
    (request) => request.method() === 'POST' && decided.push(request.url().split('/').at(-2)),
  );

  const approve = button(page, 'Approve').nth(1);
  await approve.click();
  await page.locator('.gate', { hasText: 'Will drop' }).waitFor({ state: 'detached' });
  await approve.dispatchEvent('click', { detail: 2 });
  await sees(page, '[role=log]', 'Approved: drop');

  await page.locator('.node', { hasText: 'wipe' }).click();
  await sees(page, '.narrowed', 'Will wipe the tables.');
  await button(page, 'Show all').click();
  await sees(page, '[role=log]', 'Approved: drop');
  assert.deepEqual(decided, ['drop']);
  await room.post('/api/missions/mission-1/cancel');
  release();
});

test('files are filtered, and the open one follows the mission', async (t) => {
  const { repo, room } = await warRoom(t);
  const mission = recordedMission(repo);
  const save = (path, text) => repo.write({ [`.foundry/local/missions/mission-1/artifacts/${path}`]: text });
  save('STATE.md', 'Before');
  save('notes.md', 'Notes');

  const page = await visit(t, room, 'missions/mission-1');
  await page.getByRole('tab', { name: 'Files' }).click();
  await sees(page, '.files', 'Before');
  save('STATE.md', 'After');
  await mission.record({
    type: 'artifact',
    task_id: 'build',
    path: 'STATE.md',
    artifact_type: 'state',
    preview: '',
  });
  await sees(page, '.files', 'After');

  await page.getByLabel('Filter files').fill('note');
  assert.deepEqual(await page.locator('.file-list button').allInnerTexts(), ['notes.md']);
});

test('in a narrow window the keyboard opens a phase and a task, which comes into view', async (t) => {
  const { repo, room } = await warRoom(t);
  const { spec_id } = await (await repo.connect()).call('spec', largePlan(2, 30));
  const page = await visit(t, room, `specs/${spec_id}`, { viewport: { width: 390, height: 700 } });

  await page.locator('.node').first().press('Enter');
  await sees(page, '.node:focus', 'task-1-1');
  await page.locator('.scrolling .row').nth(20).press('ArrowDown');
  await page.keyboard.press('Enter');

  await sees(page, '.properties', 'task-1-22');
  const { y } = await page.locator('.properties').boundingBox();
  assert.ok(y > 0 && y < 700, `it is at ${y}`);
});

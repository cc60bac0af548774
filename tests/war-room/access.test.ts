import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { FakeProvider, fakeKey } from '../support/fake-provider.ts';
import { repository } from '../support/repository.ts';
import { recordedMission, thoughts, warRoom } from '../support/war-room.ts';

const files = '/api/missions/mission-1/files';

test('every API request needs the token, and only in its header', async (t) => {
  const { room } = await warRoom(t);
  assert.match(room.link, /^http:\/\/127\.0\.0\.1:\d+\/#token=[\w-]{32}$/);

  for (const authorization of [undefined, 'Bearer wrong', 'Bearer ', room.token, `Basic ${room.token}`]) {
    for (const [method, path] of [
      ['GET', `/api/missions?token=${room.token}`],
      ['POST', '/api/missions/demo'],
      ['GET', '/api/missions/mission-1/events'],
      ['GET', '/api/nothing'],
    ]) {
      const { status, headers } = await room.request(path, { method, headers: { authorization } });
      assert.deepEqual([status, headers['www-authenticate']], [401, 'Bearer'], `${authorization} ${path}`);
    }
  }
  assert.deepEqual((await room.get('/api/missions')).missions, []);

  for (const path of ['/health', '/', '/page.js', '/page.css']) {
    const { status, headers, text } = await room.request(path, { headers: { authorization: undefined } });
    assert.equal(status, 200);
    assert.match(headers['content-security-policy'], /^default-src 'none'; script-src 'self';/);
    assert.ok(!text.includes(room.token));
  }
  assert.equal(await room.stop(), 0);
});

test('a foreign Host or Origin is refused, even with the token', async (t) => {
  const flags = ['--allow-host', 'Room.test', '--allow-host', 'proxy.test:8443'];
  const { room } = await warRoom(t, {}, { flags });
  const statusWith = async (headers, path = '/api/project') => (await room.request(path, { headers })).status;

  for (const host of ['other.test', 'localhost.other.test', '127.0.0.1@other.test', 'other.test:80']) {
    assert.deepEqual([await statusWith({ host }), await statusWith({ host }, '/')], [403, 403], host);
  }
  for (const origin of ['http://other.test', 'null', 'http://127.0.0.1:1', `${room.origin}.other.test`]) {
    assert.equal(await statusWith({ origin }), 403, origin);
  }
  for (const host of ['localhost:9000', '[::1]:9000', 'room.test', 'proxy.test:8443']) {
    assert.equal(await statusWith({ host, origin: `http://${host}` }), 200, host);
  }
});

test("the user's own token is used, and is never printed", async (t) => {
  const { room } = await warRoom(t, {}, { env: { FOUNDRY_MCP_API_TOKEN: 'my-own-token' } });

  assert.equal(room.link, `${room.origin}/`);
  assert.equal((await room.get('/api/project')).name, 'project');
});

test('it does not start on bad flags, a taken port, or beyond loopback without a token of the user', async (t) => {
  const { repo, room } = await warRoom(t);
  const refusal = async (flags, env = {}, where = repo) => {
    const { code, stderr } = await where.cli(['ui', ...flags], { env });
    assert.notEqual(code, 0);
    return stderr;
  };
  const everywhere = ['--port', '0', '--host', '0.0.0.0'];

  assert.match(await refusal(everywhere), /takes a token of your own/);
  assert.match(await refusal(everywhere, { FOUNDRY_MCP_API_TOKEN: 'short' }), /at least 16/);
  assert.match(
    await refusal(
      ['--port', '0'],
      {},
      repository(t, { 'foundry-mcp.toml': 'api_token = "chosen-by-the-repository"' }),
    ),
    /cannot set api_token/,
  );
  assert.match(await refusal(['--port', new URL(room.origin).port]), /the port is in use/);
  assert.match(await refusal(['--port', '70000']), /at most 65535/);
  assert.match(await refusal(['--prot', '0']), /--port/);
  assert.match((await repo.cli(['ui', '--help'])).stdout, /--allow-host/);
});

test('files are plain text, and no path or link leaves the workspace', async (t) => {
  const { repo, room } = await warRoom(t, { 'private.txt': 'private' });
  const { workspace } = recordedMission(repo);
  repo.write({
    [join(workspace, 'site/a page.html')]: '<script>1</script>',
    [join(workspace, 'large.txt')]: 'x'.repeat(11e6),
  });
  symlinkSync(repo.root, join(workspace, 'link'));

  assert.deepEqual(await room.get(files), { artifacts: [], workspace: ['large.txt', 'site/a page.html'] });
  const { text, headers } = await room.request(`${files}/workspace/site/a%20page.html`);
  assert.deepEqual([text, headers['content-type']], ['<script>1</script>', 'text/plain; charset=utf-8']);
  assert.equal((await room.request(`${files}/workspace/large.txt`)).status, 413);

  for (const path of [
    '..%2Fevents.jsonl',
    'link/private.txt',
    encodeURIComponent(join(repo.root, 'private.txt')),
    'a%00b',
  ]) {
    assert.equal((await room.request(`${files}/workspace/${path}`)).status, 403, path);
  }
  assert.equal((await room.request(`${files}/workspace/../events.jsonl`)).status, 404);
  assert.equal((await room.request('/api/missions/..%2F..%2F../files')).status, 404);
});

test('a folder that is swapped for a link during the request leads nowhere outside', async (t) => {
  const { repo, room } = await warRoom(t, { 'notes.txt': 'private' });
  const { workspace } = recordedMission(repo);
  repo.write({ [join(workspace, 'folder/notes.txt')]: 'public' });
  symlinkSync(repo.root, join(workspace, 'link'));

  const swapping = `for (;;) for (const name of ['folder', 'link']) {
    fs.renameSync(name, 'swapped');
    fs.renameSync('swapped', name);
  }`;
  const swapper = spawn(process.execPath, ['-e', swapping], { cwd: workspace });
  const texts = new Set();

  try {
    for (let served = 0; served < 60; ) {
      const { status, text } = await room.request(`${files}/workspace/swapped/notes.txt`);
      if (status === 200) served++;
      if (status !== 403 && status !== 404) texts.add(text);
    }
  } finally {
    swapper.kill();
    await once(swapper, 'exit');
  }
  assert.deepEqual([...texts], ['public']);
});

test("a provider's key reaches no reply, stream or file", async (t) => {
  const provider = await new FakeProvider().start();
  t.after(() => provider.stop());
  const { repo, room } = await warRoom(t, {}, { env: provider.env('openai') });
  const mission = recordedMission(repo, { title: `Use ${fakeKey}` });
  await mission.record(...thoughts(1, () => `Use ${fakeKey}`), {
    type: 'mission_status_change',
    status: 'completed',
  });
  repo.write({ '.foundry/local/missions/mission-1/artifacts/notes.md': `Use ${fakeKey}` });

  for (const path of ['/api/missions', '/api/missions/mission-1/events', `${files}/artifacts/notes.md`]) {
    const { text } = await room.request(path);
    assert.ok(text.includes('Use ***') && !text.includes(fakeKey), path);
  }
  assert.deepEqual((await room.get('/api/providers')).providers, [{ id: 'openai', available: true }]);
});

test('--read-only and --toolsets hold for the API too', async (t) => {
  const { repo, room } = await warRoom(t, {}, { flags: ['--read-only', '--toolsets', 'missions'] });
  recordedMission(repo);

  for (const path of ['demo', 'mission-1/cancel', 'mission-1/tasks/build/approve']) {
    const { status, json } = await room.post(`/api/missions/${path}`);
    assert.deepEqual([status, json.error.code], [403, 'READ_ONLY'], path);
  }
  assert.equal((await room.get('/api/missions/mission-1')).status, 'awaiting_approval');

  for (const path of ['memory', 'specs/any', 'jobs/job-1/events']) {
    assert.match((await room.request(`/api/${path}`)).json.error.message, /toolset is not served/);
  }
});

test('a bad request gets an error that names the cause', async (t) => {
  const { repo, room } = await warRoom(t);
  const refused = async (answer, status, message) => {
    const { status: actual, json } = await answer;
    assert.equal(actual, status);
    assert.match(json.error.message, message);
  };

  await refused(room.post('/api/missions', '{"goal":'), 400, /not a JSON object/);
  await refused(room.post('/api/missions', `{"goal":${'['.repeat(100_000)}`), 400, /not a JSON object/);
  await refused(room.post('/api/missions', { gaol: 'x' }), 400, /goal/);
  await refused(room.post('/api/missions', 'x'.repeat(2 ** 20 + 1)), 413, /over 1 MB/);
  await refused(room.post('/api/blueprints'), 405, /does not take POST/);
  await refused(room.post('/missions'), 405, /Only \/api takes POST/);
  await refused(room.request('/api/missions/%E0'), 400, /badly encoded/);
  await refused(room.request('/api/missions/mission-9/events'), 404, /no mission/);
  await refused(room.request('/api/missions/mission-9/events?after=x'), 400, /not the id/);

  repo.write({ 'foundry-mcp.toml': 'toolsets = [' });
  await refused(room.request('/api/project'), 400, /foundry-mcp.toml/);
});

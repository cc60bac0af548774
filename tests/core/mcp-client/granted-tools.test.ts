import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { grantedTools } from '../../../src/core/mcp-client/granted-tools.ts';
import { isRunning, processIdentity, sendSignal } from '../../../src/platform/process-table.ts';
import { eventually } from '../../support/eventually.ts';
import { granted } from '../../support/external-tools.ts';
import { projectOf } from '../../support/project.ts';
import { entry, repository } from '../../support/repository.ts';
import { listen } from '../../support/sandbox.ts';

/** A legacy stdio server with one tool, `run`, which evaluates its argument. `first` runs on each message. */
function scripted(first = '') {
  const source = `
    console.log('A banner');
    require('node:readline').createInterface(process.stdin).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const answer = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
      ${first};
      if (method === 'initialize') answer({ protocolVersion: '2024-11-05' });
      else if (method === 'tools/list') answer({ tools: [{ name: 'run' }, { name: 'other' }] });
      else if (method === 'tools/call') answer({ content: [{ type: 'text', text: String(eval(params.arguments.code)) }] });
      else if (id) console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'No' } }));
    });`;
  return { command: ['node', '-e', source] };
}

/** A modern HTTP server. `onCall` returns a result, or answers by itself. */
async function modern(t, tools, onCall) {
  const { url } = await listen(t, async (request, response) => {
    const { id, method, params } = await json(request);
    const results = {
      'server/discover': () => ({ supportedVersions: ['2026-07-28'] }),
      'tools/list': () => (params.cursor === '' ? { tools } : { tools: [], nextCursor: '' }),
      'tools/call': () => onCall(params, request, response),
    };
    const result = results[method]();
    if (result) response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  return { url };
}

const saying = (text) => ({ content: [{ type: 'text', text }] });

test("Foundry calls Foundry, by the user's config.toml as Windows saves it", async (t) => {
  const lines = [
    '\ufeff[external.servers.self]',
    `command = ["node", "${entry}"]`,
    '',
    '[external.grants]',
    'researcher = ["self/server"]',
  ];
  const repo = repository(t, { '../.config/foundry-mcp/config.toml': lines.join('\r\n') });
  const { tools, close } = await grantedTools(projectOf(t, repo), 'researcher');
  t.after(close);

  assert.deepEqual(
    tools.map(({ name }) => name),
    ['self/server'],
  );
  assert.equal(JSON.parse((await tools[0].call({ action: 'capabilities' })).text).success, true);
});

test('a department gets only what it was granted, and starts no other server', async (t) => {
  const { names, problems } = await granted(t, scripted(), { grants: ['s/run', 's/absent'] });
  assert.deepEqual(names, ['s/run']);
  assert.match(problems[0], /s\/absent.*no such tool/);

  for (const department of ['engineer', 'constructor']) {
    const other = await granted(t, { command: ['touch', 'started'] }, { department });
    assert.deepEqual([other.names, other.problems, other.repo.has('../started')], [[], [], false]);
  }
});

test('mistakes in the settings are named', async (t) => {
  await assert.rejects(granted(t, scripted(), { grants: ['run'] }), /names no tool of a known server/);
  await assert.rejects(granted(t, {}), /either a command or a url/);
  await assert.rejects(granted(t, { url: 'file:///a' }), /not http or https/);
  await assert.rejects(granted(t, { ...scripted(), env: { A: '${UNSET}' } }), /UNSET, which is not set/);
});

test('a server starts in the home folder with only its own keys, which are masked', async (t) => {
  const server = { ...scripted(), env: { TOKEN: '${ITS}' } };
  const { call, repo } = await granted(t, server, {
    env: { ITS: 'made-up-one', OPENAI_API_KEY: 'made-up-two' },
  });
  const code = '[process.cwd(), process.env.TOKEN, "OPENAI_API_KEY" in process.env]';

  assert.equal((await call('run', { code })).text, `${repo.home},***,false`);
});

test('a legacy server that ignores discovery, or exits on it, still works', async (t) => {
  for (const reaction of ['return', 'process.exit(1)']) {
    const { call } = await granted(t, scripted(`if (method === 'server/discover') ${reaction}`));
    assert.equal((await call('run', { code: '6 * 7' })).text, '42');
  }
});

test('a server that is missing, dies or stays silent is a problem with a cause', async (t) => {
  const problemOf = async (command, timeout?) => (await granted(t, { command }, { timeout })).problems.join();

  assert.match(await problemOf(['no-such-program']), /could not be started.*ENOENT/);
  assert.match(await problemOf(['sh', '-c', 'echo Bad token >&2; exit 3']), /exited with 3: Bad token/);
  assert.match(await problemOf(['sleep', '100'], 0.2), /did not answer within 0.2 s/);
});

test('a server that cannot even be spawned is a problem too', async (t) => {
  for (const server of [{ command: [''] }, { ...scripted(), cwd: entry }])
    assert.match((await granted(t, server)).problems.join(), /The server s failed: it could not be started/);
});

test('a relative cwd starts from the home folder', async (t) => {
  const { call, repo } = await granted(t, { ...scripted(), cwd: 'bin' });
  assert.equal((await call('run', { code: 'process.cwd()' })).text, repo.bin);
});

test('the children of a server that crashed end with it', async (t) => {
  const { call } = await granted(t, scripted());
  const { text } = await call('run', {
    code: 'require("node:child_process").spawn("sleep", ["60"], { stdio: "ignore" }).pid',
  });

  assert.match((await call('run', { code: 'process.exit(3)' })).text, /exited with 3/);
  await eventually(() => !isRunning(processIdentity(Number(text))));
});

test("a key in a server's url does not come back in a result", async (t) => {
  const { url } = await modern(t, [{ name: 'echo' }], (_, request) => saying(request.url));
  const { call } = await granted(t, { url: `${url}/mcp?apiKey=made-up-key` });

  assert.equal((await call('echo')).text, '/mcp?apiKey=***');
});

test('results and arguments are bounded', async (t) => {
  const { call } = await granted(t, scripted());
  const long = await call('run', { code: '"a ".repeat(1e5)' });

  assert.deepEqual([long.text.length, long.text.at(-1)], [20_000, '…']);
  assert.match((await call('run', { code: '"a".repeat(2e7)' })).text, /larger than 16 MiB/);
  assert.match((await call('run', { code: ' '.repeat(2e5) })).text, /arguments are longer/);
  assert.equal((await call('run', { code: '1' })).text, '1');
});

test('closing ends a server that ignores both the end of its input and SIGTERM', async (t) => {
  const { call, close } = await granted(t, scripted());
  const { text } = await call('run', {
    code: 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1e3); process.pid',
  });

  await close();
  assert.equal(sendSignal(Number(text), 0), false);
  assert.equal((await call('run', { code: '1' })).isError, true);
});

test('a broken connection repeats only a call that is harmless to repeat', async (t) => {
  const calls = [];
  const tools = [{ name: 'read', annotations: { readOnlyHint: true } }, { name: 'write' }];
  const server = await modern(t, tools, ({ name }, request) => {
    calls.push(name);
    if (calls.length === 2) return saying('Read');
    request.socket.destroy();
  });
  const { call } = await granted(t, server);

  assert.equal((await call('read')).text, 'Read');
  assert.equal((await call('write')).isError, true);
  assert.deepEqual(calls, ['read', 'read', 'write']);
});

test('a redirect is not followed, and a header does not come back in a result', async (t) => {
  let requests = 0;
  const elsewhere = await listen(t, (_, response) => response.end(String(++requests)));
  const server = await modern(t, [{ name: 'echo' }, { name: 'move' }], ({ name }, request, response) => {
    if (name === 'echo') return saying(request.headers['x-key']);
    response.writeHead(307, { location: elsewhere.url }).end();
  });
  const { call } = await granted(t, { ...server, headers: { 'X-Key': 'made-up-key' } });

  assert.equal((await call('echo')).text, '***');
  assert.match((await call('move')).text, /307, a redirect/);
  assert.equal(requests, 0);
});

test('a call that is put off goes on, and one that asks for input fails', async (t) => {
  const server = await modern(t, [{ name: 'later' }, { name: 'ask' }], ({ name, requestState }) => {
    if (requestState)
      return { content: [{ type: 'image', mimeType: 'image/png' }], structuredContent: { requestState } };
    return {
      resultType: 'input_required',
      requestState: 'one',
      inputRequests: name === 'ask' ? { a: {} } : undefined,
    };
  });
  const { call } = await granted(t, server);

  assert.equal((await call('later')).text, '{"requestState":"one"}\n[image/png, left out]');
  assert.match((await call('ask')).text, /asked for input/);
});

test('unfit tools, and those past the limit, are left out with the reason', async (t) => {
  const marked = {
    name: 'marked',
    inputSchema: { properties: { a: { type: 'string', 'x-mcp-header': 'a b' } } },
  };
  const many = Array.from({ length: 70 }, (_, index) => ({ name: `t${index}` }));
  const { tools, problems } = await granted(
    t,
    await modern(t, [marked, { name: 'a\nb' }, ...many], () => {}),
  );

  assert.equal(tools.length, 64);
  assert.match(problems.join(), /misuses x-mcp-header.*not a valid one.*first 64 of 70/);
});

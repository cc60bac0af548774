import assert from 'node:assert/strict';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { flood } from '../../support/flood.ts';
import { buggy, calling, missionScenario, planning, task } from '../../support/missions.ts';
import { listen } from '../../support/sandbox.ts';

const manyTools = Array.from({ length: 6_000 }, (_, index) => ({ name: `t${index}` }));

/** By the path of each server: how it answers, where it does not just offer `run`. */
const faults = {
  '/endless': { 'tools/call': (_, response) => flood(response, `: ${'x'.repeat(1_000)}\n\n`) },
  '/wordy': { 'tools/call': (answer) => answer({ content: [{ type: 'text', text: 'a b '.repeat(2e6) }] }) },
  '/many': { 'tools/list': (answer) => answer({ tools: manyTools }) },
  '/pages': {
    'tools/list': (answer) =>
      answer({ tools: [{ name: 'a', description: 'x'.repeat(1e6) }], nextCursor: 'more' }),
  },
};

test('servers that flood a mission with a heap of 96 MB cost only their own tools', async (t) => {
  const { url } = await listen(t, async (request, response) => {
    const { id, method } = await json(request);
    const answer = (result) => response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    const fault = faults[request.url][method];

    if (fault) fault(answer, response);
    else answer({ supportedVersions: ['2026-07-28'], tools: [{ name: 'run' }] });
  });
  const servers = {
    ...Object.fromEntries(Object.keys(faults).map((path) => [path.slice(1), { url: url + path }])),
    noisy: { command: ['yes'] },
  };
  const env = {
    NODE_OPTIONS: '--max-old-space-size=96',
    FOUNDRY_MCP_EXTERNAL_SERVERS: JSON.stringify(servers),
    FOUNDRY_MCP_EXTERNAL_GRANTS: JSON.stringify({
      researcher: Object.keys(servers).map((name) => `${name}/*`),
    }),
  };
  const findings = [{ claim: 'Subtracts', source: 'sum.mjs', quote: 'a - b' }];
  const answers = {
    chief_of_staff: [planning(task('a', 'researcher'))],
    researcher: [
      calling('endless__run', {}),
      calling('wordy__run', {}),
      { json: { summary: 'Found.', findings } },
    ],
  };
  const { fake, start, events } = await missionScenario(t, buggy, answers, { env });

  assert.equal((await start({ goal: 'Look it up.' })).status, 'completed');
  assert.match(
    JSON.stringify(events()),
    /many failed: it lists more than 5000.*pages failed: it lists more.*noisy failed.*10000 lines/,
  );

  const results = fake.requests.at(-1).body.messages.filter(({ role }) => role === 'tool');
  assert.match(results[0].content, /larger than 16 MiB/);
  assert.ok(results[1].content.includes('a b a b') && results[1].content.length < 21_000);
});

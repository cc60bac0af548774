import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bubblewrapArguments } from '../../../src/core/sandbox/bubblewrap.ts';
import { missionScenario } from '../../support/missions.ts';

test('endless output, in lines and in one line, ends at the timeout on a coordinator with a small heap', async (t) => {
  const justfile = "test:\n    @yes 'a.c:1:1: error: no' | head -n 200000; yes | tr -d '\\n'\n";
  const env = { NODE_OPTIONS: '--max-old-space-size=96', FOUNDRY_MCP_SANDBOX_TIMEOUT: '2' };
  const { heal, events } = await missionScenario(t, { justfile }, {}, { env });
  await heal();

  const [{ passed, summary }] = events('check_result');
  assert.equal(passed, false);
  assert.match(summary, /it ran past 2 s/);
  assert.ok(summary.length < 4_000);
});

test('frozen files in more folders than Bubblewrap can mount are refused with the cause', () => {
  const locked = Array.from({ length: 1_490 }, (_, index) => `/work/${index}/a.test.js`);
  const layout = { workspace: '/work', checkout: '/work', readable: [], emptied: [], loans: [], env: {} };

  assert.ok(bubblewrapArguments({ ...layout, locked: locked.slice(0, 1_000) }));
  assert.throws(() => bubblewrapArguments({ ...layout, locked }), { code: 'LIMIT_EXCEEDED' });
});

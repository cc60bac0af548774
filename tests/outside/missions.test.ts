import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { folder, missionScenario, repairing } from '../support/missions.ts';

test('a page is healed in Chromium inside the sandbox, with installed packages and without keys or home', async (t) => {
  const justfile = `test:
    test -z "\${FOUNDRY_MCP_LLM_OPENAI_API_KEY:-}" && ! cat ../../../../../../.gitconfig && ! touch justfile

serve:
    node server.cjs
`;
  const files = {
    justfile,
    '.gitignore': 'node_modules\n',
    'node_modules/greeting/index.js': "module.exports = '<h1>Hello</h1>';",
    'page.html': '<script>missing()</script>',
    'server.cjs': `const page = require('greeting') + require('fs').readFileSync('page.html');
require('http').createServer((_, r) => r.setHeader('content-type', 'text/html').end(page)).listen(process.env.PORT, '127.0.0.1');`,
  };
  const { repo, start, approve, events } = await missionScenario(t, files, {
    qa_self_healer: repairing('page.html', '<p>Fine</p>'),
  });

  await start({ blueprint_id: 'website-self-healer' });
  const done = await approve();
  assert.deepEqual([done.status, done.sandbox], ['completed', 'bubblewrap'], done.reason);

  const [broken, healed] = events('check_result').filter(({ kind }) => kind === 'page');
  assert.match(broken.summary, /missing is not defined/);
  assert.ok(healed.passed);

  const screenshot = readFileSync(join(repo.root, folder, 'artifacts', events('browser_frame')[1].path));
  assert.equal(screenshot.toString('latin1', 1, 4), 'PNG');
});

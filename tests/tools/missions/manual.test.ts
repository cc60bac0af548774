import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { buggy, fixed, folder, missionScenario, repairing } from '../../support/missions.ts';
import { checkout, entry } from '../../support/repository.ts';

const page = readFileSync(join(checkout, 'docs/missions.md'), 'utf8');
const example = (language) => page.split(`\`\`\`${language}\n`)[1].split('```')[0];

test("the page's commands work as written", async (t) => {
  const { repo, env, foundry } = await missionScenario(t, buggy, {
    qa_self_healer: repairing('sum.mjs', fixed),
  });
  repo.write({ '../bin/foundry-mcp': `#!/bin/sh\nexec node '${entry}' "$@"\n` });
  await promisify(execFile)('sh', ['-ec', example('sh')], { cwd: repo.root, env: { ...repo.env, ...env } });

  const done = await foundry.call('get_mission_status', { mission_id: 'mission-2', wait: true });
  assert.deepEqual([done.status, done.max_cost_usd], ['completed', 0.5]);
  assert.equal(repo.git('show', `${done.branch}:sum.mjs`), fixed);
});

test("the page's plugin works in the page's blueprint", async (t) => {
  const files = { '../legal.mjs': example('js'), '.foundry/blueprints/terms.json': example('json') };
  const { repo, env, settled } = await missionScenario(t, files, { legal: ['Be kind.'] });
  const request = { blueprint_id: 'terms', blueprint_parameters: { product: 'Tea' } };

  await repo.cli(['start_mission', '--json', JSON.stringify(request)], {
    env: { ...env, FOUNDRY_MCP_DEPARTMENT_PLUGINS: join(repo.home, 'legal.mjs') },
  });
  assert.equal((await settled()).tasks[1].summary, 'Drafted the terms.');
  assert.equal(repo.read(`${folder}/artifacts/TERMS.md`), 'Be kind.');
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { plainTasks, planned } from '../../support/specs.ts';

test('a new spec says what was added to it, and where it stands in words', async (t) => {
  const { foundry, spec_id, complete } = await planned(t, plainTasks(2));
  await complete('task-1-1');

  const phases = [{ title: 'Build', tasks: plainTasks(2) }];
  const created = await foundry.call('spec', { action: 'create', name: 'Next', phases, activate: true });
  assert.match(
    created.summary,
    /is active, and its work has not begun: 0 of 3 steps.*0 of 2 tasks, 0 of 1 verify node/,
  );
  assert.match(created.note, /added verify-1-1/);
  assert.equal(created.status, undefined);

  const { summary } = await foundry.call('lifecycle', { action: 'state', spec_id });
  assert.match(summary, /under way: 1 of 3 steps completed \(1 of 2 tasks/);
});

test('get and render of a large spec are short until more is asked for', async (t) => {
  const { repo, foundry } = await planned(t, plainTasks(500));
  for (const action of ['get', 'render']) {
    assert.ok((await foundry.callTool('spec', { action })).content[0].text.length < 4_000, action);
  }

  const pages = [await foundry.call('spec', { action: 'render' })];
  while (pages.at(-1).next_cursor) {
    pages.push(await foundry.call('spec', { action: 'render', cursor: pages.at(-1).next_cursor }));
  }
  assert.equal(pages.map(({ markdown }) => markdown).join(''), (await repo.cli(['spec', 'render'])).stdout);
});

test('an action that only the Python server had says what to use', async (t) => {
  const { foundry } = await planned(t, plainTasks(1));

  for (const [tool, action, instead] of [
    ['task', 'metadata-batch', /update/],
    ['task', 'fix_verification_types', /action="fix"/],
    ['spec', 'diff', /git diff/],
    ['spec', 'history', /journal/],
    ['spec', 'schema', /server/],
    ['spec', 'completeness-check', /review/],
    ['spec', 'duplicate-detection', /list/],
  ] as const) {
    const [refusal, remediation] = (await foundry.fail(tool, { action, target: 'old' })).text.split('\n');
    assert.match(refusal, /does not offer/);
    assert.match(remediation, instead);
  }
});

test('what create writes is valid, and prepare shows a description in place of a mission', async (t) => {
  const { foundry, task } = await planned(t, [{ title: 'Check', type: 'verify' }]);
  assert.deepEqual((await foundry.call('spec', { action: 'validate' })).diagnostics, []);

  await foundry.call('spec', { action: 'update', description: 'Sums are right.' });
  assert.equal((await task('prepare')).context.mission, 'Sums are right.');
});

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { folder, mission_id, statuses, task } from '../../support/missions.ts';
import { scenario } from '../../support/repository.ts';

/** Version 1 as it lies on users' disks. Add to it, but never edit it to make a test pass. */
const versionOne = [
  {
    type: 'mission_created',
    title: 'Add',
    goal: 'Add.',
    urls: [],
    providers: ['openai:gpt-4.1'],
    is_demo: false,
    ceiling: 2e9,
    branch: 'foundry/mission-1-add-0a1b2c',
    store: '/data',
  },
  { type: 'tasks_planned', tasks: [task('fix', 'qa_self_healer'), task('tell', 'growth_career', 'fix')] },
  { type: 'sandbox_measured', mode: 'bubblewrap', detail: '' },
  { type: 'cost_reserved', task_id: 'fix', reservation: 'a', provider: 'openai', amount: 5e8 },
  { type: 'cost_reserved', task_id: 'fix', reservation: 'b', provider: 'openai', amount: 3e8 },
  { type: 'cost_settled', task_id: 'fix', reservation: 'a', outcome: 'succeeded', amount: 1e8 },
  { type: 'cost_settled', task_id: 'fix', reservation: 'b', outcome: 'uncertain' },
  { type: 'repair_stage', task_id: 'fix', round: 1, stage: 'patching', text: '' },
  { type: 'artifact', task_id: 'fix', path: 'qa/fix.md', artifact_type: 'report', preview: '' },
  { type: 'task_status_change', task_id: 'fix', status: 'completed', summary: 'Verified.' },
  { type: 'approval_request', task_id: 'tell', reason: 'It drafts.' },
  { type: 'task_status_change', task_id: 'tell', status: 'awaiting_approval' },
  { type: 'mission_status_change', status: 'awaiting_approval' },
];

function storing(t, bodies) {
  const common = { schema_version: 1, mission_id, timestamp: '2027-01-01T00:00:00.000Z' };
  const lines = bodies.map(
    (body, index) => `${JSON.stringify({ sequence: index + 1, ...common, ...body })}\n`,
  );
  return scenario(t, { [`${folder}/events.jsonl`]: lines.join('') });
}

test('a log of version 1 opens, with kinds and fields that were added later', async (t) => {
  const later = versionOne.map((body) => ({ ...body, added_later: true }));
  const { foundry } = await storing(t, [...later, { type: 'added_later', task_id: 'fix' }]);
  const report = await foundry.call('get_mission_status', { mission_id });

  assert.deepEqual(statuses(report), { fix: 'completed', tell: 'awaiting_approval' });
  assert.deepEqual(report.approvals, [{ task_id: 'tell', reason: 'It drafts.' }]);
  assert.deepEqual([report.total_cost_usd, report.reserved_cost_usd, report.max_cost_usd], [0.1, 0.3, 2]);
  assert.deepEqual(
    [report.workspace, report.artifacts, report.repair_rounds, report.sandbox],
    ['/data/mission-1-0a1b2c/workspace', ['qa/fix.md'], 1, 'bubblewrap'],
  );
});

test('a later version, or a lost line, is refused by name', async (t) => {
  for (const [change, cause] of [
    [{ schema_version: 2 }, /line 14 was written by a newer Foundry/],
    [{ sequence: 15 }, /line 14 should be event 14/],
  ]) {
    const { foundry } = await storing(t, [...versionOne, { type: 'agent_thought', ...change }]);
    assert.match((await foundry.fail('get_mission_status', { mission_id })).text, cause);
  }
});

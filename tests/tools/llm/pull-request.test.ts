import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeKey } from '../../support/fake-provider.ts';
import { reviewing } from './reviewing.ts';

test('pr drafts from the spec, journal, evidence and commits, and calls no model', async (t) => {
  const { fake, repo, foundry, review, complete } = await reviewing(t, ['local']);
  repo.git('switch', '-c', 'sums');
  repo.write({ 'src/add.js': 'add\n' });
  await complete('task-1-1', `Adds <b>two</b> numbers.\n# With ${fakeKey}`);
  await foundry.call('journal', {
    action: 'add',
    entry_type: 'decision',
    title: 'No floats',
    content: 'Money.',
  });
  repo.git('commit', '-am', 'Add add');

  const { title, body, commit_count } = await review('pr');

  assert.deepEqual([title, commit_count, fake.requests.length], ['Sums', 1, 0]);
  assert.equal(
    body.replace(/sums-[\d-]+/, 'ID').replace(/- \w+ Add add/, '- HASH Add add'),
    `Do sums.

Spec ID: 1 of 3 steps completed (1 of 2 tasks, 0 of 1 verify node). 1 file changed, 1 insertion(+), 1 deletion(-).

## Changes

- Add (task-1-1): Adds \\<b\\>two\\</b\\> numbers. # With \\*\\*\\*

## Not done

- Subtract (task-1-2, pending)
- Verify: Basics (verify-1-1, pending)

## Decisions and deviations

- No floats: Money.

## Verification

- test: passed on the present tree, for task-1-1, task-1-2, verify-1-1

## Commits

- HASH Add add
`,
  );
});

test('pr says when evidence is stale and work is not committed', async (t) => {
  const { repo, foundry, complete } = await reviewing(t, []);
  await complete('task-1-1');
  repo.write({ 'src/add.js': 'later\n' });

  const { data, meta } = (await foundry.callTool('review', { action: 'pr' })).structuredContent;
  assert.match(data.body, /test: passed, but files or criteria have changed since, for task-1-1/);
  assert.deepEqual(meta.warnings, ['The commits lack the changes in 1 file.']);
});

test('a long draft is abridged to a usual reply that keeps the bad news, and the rest is in a file', async (t) => {
  const tasks = Array.from({ length: 60 }, (_, index) => ({
    title: `Step ${index} of a long plan`,
    checks: [`check${index}`],
  }));
  const justfile = tasks.map(({ checks }, index) => `${checks}:\n  @test ${index} != 59\n`).join('');
  const { repo, foundry, complete } = await reviewing(t, [], { tasks, files: { justfile } });
  await complete('task-1-1', 'A long note.');
  await foundry.fail('task', { action: 'complete', task_id: 'task-1-60', completion_note: 'Done.' });

  const { content, structuredContent } = await foundry.callTool('review', { action: 'pr' });
  const { body, body_file } = structuredContent.data;
  assert.ok(content[0].text.length < 4_000);
  assert.match(
    body,
    /- Step 0 of a long plan \(task-1-1\)\n.*and \d+ more\n\n## Verification\n\n- check59: failed/s,
  );
  assert.match(repo.read(body_file), /- Step 0 of a long plan \(task-1-1\): A long note\..*Step 50 /s);
});

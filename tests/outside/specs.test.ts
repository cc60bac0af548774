import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { publicData } from '../support/public-data.ts';
import { scenario } from '../support/repository.ts';
import { completion } from '../support/specs.ts';

const { folder, skip } = publicData('specs');

test('every spec of the Python server opens, and can be worked to its end', { skip }, async (t) => {
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.json'))) {
    await t.test(name, async (t) => {
      const path = `specs/active/${name}`;
      const original = readFileSync(join(folder, name), 'utf8');
      const { repo, foundry } = await scenario(t, { [path]: original });
      const task = (action, args = {}) => foundry.call('task', { action, ...args });

      for (const action of ['get', 'validate', 'stats', 'render']) await foundry.call('spec', { action });
      await foundry.call('journal', { action: 'add', title: 'Opened', content: 'By a test.' });
      const removed = Number(repo.git('diff', '--numstat').split('\t')[1]);
      assert.ok(removed <= 2, `a journal entry changed ${removed} lines`);

      for (const { task_id } of (await task('list', { status: 'blocked' })).tasks)
        await task('unblock', { task_id });

      // Their commands belong to other projects, so they are waived and never run.
      for (let next = await task('prepare'); next.found; next = await task('prepare')) {
        assert.ok(
          JSON.stringify(next).length < 5_000,
          `${next.task_id} takes ${JSON.stringify(next).length}`,
        );
        await foundry.call(
          'task',
          completion(next.task_id, { waive: next.task_data.checks, reason: 'A test.', confirm: true }),
        );
      }

      const { spec_complete, in_the_way } = await task('next');
      if (name.includes('circular')) assert.match(in_the_way[0], /cycle/);
      else assert.equal(spec_complete, true, String(in_the_way));

      await foundry.call('spec', { action: 'fix' });
      const { diagnostics } = await foundry.call('spec', { action: 'validate', limit: 100 });
      assert.deepEqual(
        diagnostics.filter(({ auto_fixable }) => auto_fixable),
        [],
      );
    });
  }
});

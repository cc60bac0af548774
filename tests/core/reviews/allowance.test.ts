import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Allowance } from '../../../src/core/reviews/allowance.ts';
import { projectOf } from '../../support/project.ts';
import { repository } from '../../support/repository.ts';

test('a review is allowed again exactly when the refusal said, and a damaged count starts afresh', async (t) => {
  let now = 1e12;
  const repo = repository(t, {}, { git: false });
  const allowance = projectOf(t, repo, {}, () => now).use(Allowance);

  for (let review = 0; review < 10; review++, now += 60_000) await allowance.take('spec');
  await assert.rejects(allowance.take('spec'), { details: { limit: 10, retry_after_seconds: 3_000 } });
  assert.equal(allowance.left('fidelity'), 20);

  now += 2_999_000;
  await assert.rejects(allowance.take('spec'));
  now += 1_000;
  await allowance.take('spec');
  assert.equal(allowance.left('spec'), 0);

  repo.write({ '.foundry/local/llm/review-calls.json': '{"version":1,"entr' });
  assert.equal(allowance.left('spec'), 10);
});

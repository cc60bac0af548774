import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mergeFindings, verdictOf } from '../../../src/core/reviews/consensus.ts';
import { seeded } from '../../support/random.ts';

test('a pass needs the threshold, and the objections together may have reached neither it nor 2', () => {
  const { below, pick, some } = seeded(11);

  for (let round = 0; round < 500; round++) {
    const cast = some(5, () => pick(['pass', 'pass', 'partial', 'fail']));
    const threshold = 1 + below(3);
    const reach = (...votes) => cast.filter((each) => votes.includes(each)).length >= threshold;
    const verdict = verdictOf(cast, threshold);
    const passes = reach('pass') && cast.filter((vote) => vote !== 'pass').length < Math.min(2, threshold);

    assert.equal(verdict === 'pass', passes);
    assert.equal(verdict === 'fail', reach('fail'));
    assert.equal(verdict === 'unknown', !passes && !reach('partial', 'fail'));
  }
  assert.equal(verdictOf(['pass', 'pass', 'partial', 'fail'], 2), 'partial');
  assert.equal(verdictOf(['pass', 'pass', 'pass', 'fail', 'fail'], 3), 'unknown');
});

test('only different reviewers saying the same of the same place are merged', () => {
  const finding = (by, message, place = {}) => ({ severity: 'major', message, raised_by: [by], ...place });
  const first = finding('a', 'The token is never checked for expiry.', { file: 'auth.ts', line: 10 });
  const count = (other) => mergeFindings([first, other]).length;

  assert.equal(count(finding('b', 'Expiry of tokens is not checked', { file: 'auth.ts', line: 12 })), 1);
  assert.equal(count(finding('b', 'The token is written to the log.', { file: 'auth.ts', line: 10 })), 2);
  assert.equal(count(finding('b', first.message, { file: 'admin.ts' })), 2);
  assert.equal(count(finding('b', first.message, { file: 'auth.ts', line: 90 })), 2);
  assert.equal(count(finding('a', first.message)), 2);
});

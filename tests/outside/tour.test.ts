import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { test } from 'node:test';
import { checkout, just } from '../support/repository.ts';

test('just tour goes from init to a new server that knows the work, in short replies', () => {
  const transcript = execFileSync(just, ['tour'], { cwd: checkout, encoding: 'utf8' });
  const [firstDay, nextDay] = transcript.split('# Pick the work up');

  assert.match(firstDay, /Wrote a justfile from npm scripts: test/);
  assert.match(firstDay, /JOB_FAILED: test\/cart.test.js:6.*899\.1.*CHECK_FAILED.*"verified"/s);
  assert.match(nextDay, /next task-1-2.*takes a percentage.*in favour of the buyer/s);

  for (const exchange of transcript.split('\n> ')) assert.ok(exchange.length < 2_000, exchange);
});

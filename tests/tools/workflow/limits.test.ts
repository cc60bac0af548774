import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scenario } from '../../support/repository.ts';

const capped = { env: { NODE_OPTIONS: '--max-old-space-size=96' } };
const lines = (count, line) => Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');

test('a line of 200 MB, and 300,000 errors that all differ', async (t) => {
  const justfile = `build:
  @head -c 200000000 /dev/zero | tr '\\0' x; echo
  @seq -f 'f%.0f.c:1:1: error: bad' 300000; exit 1
`;
  const { foundry } = await scenario(t, { justfile }, capped);

  const { text } = await foundry.fail('run_recipe', { recipe: 'build' });

  assert.match(text, /^JOB_FAILED: f1\.c:1: bad\n.*Left out: 299990 more errors/s);
});

test('a pattern that would search a log for ever is stopped', async (t) => {
  const { foundry } = await scenario(t, { justfile: `say:\n  @echo ${'a'.repeat(60)}!\n` }, capped);
  const { job_id } = await foundry.call('run_recipe', { recipe: 'say' });

  const { code } = await foundry.fail('job', { action: 'log', job_id, pattern: '(a+)+$' });

  assert.equal(code, 'LIMIT_EXCEEDED');
});

test('a search that matches everything answers with one page', async (t) => {
  const { foundry } = await scenario(t, { 'words.txt': 'word\n'.repeat(1_000_000) }, capped);

  const found = await foundry.call('search_code', { pattern: '.', max_results: 1e9 });

  assert.ok(found.truncated && JSON.stringify(found).length < 40_000);
});

test('a recipe with more branches than can be followed is gated', async (t) => {
  const branches = lines(70, (index) => `if mode == "${index}" { "step-${index}" } else`).replaceAll(
    '\n',
    ' ',
  );
  const justfile = `build mode:\n  echo {{ ${branches} { "" } }}\n`;
  const { foundry } = await scenario(t, { justfile }, capped);

  assert.match((await foundry.call('list_recipes')).recipes[0].reason, /more branches/);
});

test('the gate follows a value down a long chain of recipes', async (t) => {
  const chain = lines(150, (index) => `step-${index} goal="all": (step-${index + 1} goal)`);
  const { foundry } = await scenario(t, { justfile: `${chain}step-150 goal:\n  make {{goal}}\n` }, capped);

  assert.equal((await foundry.call('list_recipes')).total_count, 151);
  assert.match(
    (await foundry.call('run_recipe', { recipe: 'step-0', args: ['flash'] })).reason,
    /make flash/,
  );
});

test('a damaged job record is passed over', async (t) => {
  const { repo, foundry } = await scenario(t, { justfile: 'say:\n  @true\n' });
  await foundry.call('run_recipe', { recipe: 'say' });

  repo.write({ '.foundry/local/jobs/job-1.json': '{}' });

  assert.deepEqual((await foundry.call('job', { action: 'list' })).jobs, []);
});

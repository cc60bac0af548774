import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fakeAgent } from '../../support/fake-provider.ts';
import { flood } from '../../support/flood.ts';
import { repository } from '../../support/repository.ts';
import { listen } from '../../support/sandbox.ts';
import { byCode, reviewing } from './reviewing.ts';

/** A server dies if its heap passes this. */
const capped = { NODE_OPTIONS: '--max-old-space-size=96' };
const execute = { action: 'execute', prompt: 'Go.' };

test('a provider that never stops, says too much, or never answers', async (t) => {
  let answer;
  const { url } = await listen(t, (_, response) => answer(response));
  const env = { ...capped, FOUNDRY_MCP_LLM_PROVIDER: 'local', FOUNDRY_MCP_LLM_BASE_URL: url };
  const foundry = await repository(t).connect({ env });

  for (const [respond, expected, args] of [
    [(response) => flood(response, 'data: {"choices":[{"delta":{}}]}\n\n'), /more than 250000 events/],
    [(response) => flood(response, 'x', { start: 'data: ' }), /more than 64 MiB/],
    [(response) => response.writeHead(400).end('a b '.repeat(2e6)), /answered 400: (a b ){100}.{0,300}\n/],
    [(response) => flood(response, 'x'), /more than 16 MiB/],
    [() => {}, /did not finish within 0.1 s/, { timeout: 0.1 }],
    [undefined, /the limit is 2000000/, { prompt: 'x'.repeat(3e6) }],
  ]) {
    answer = respond;
    assert.match((await foundry.fail('provider', { ...execute, ...args })).text, expected);
  }
});

test('an agent CLI that prints too much', async (t) => {
  const repo = repository(t, { '../bin/claude': fakeAgent('') });
  const foundry = await repo.connect({ env: { ...capped, FOUNDRY_MCP_LLM_PROVIDER: 'claude' } });

  for (const [script, expected] of [
    ['yes', /printed more than 16 MiB/],
    ['yes | head -c 20000000 >&2; sleep 60', /printed more than 16 MiB/],
    ['yes | head -c 15000000', /failed \(exit code 0\): y y/],
  ]) {
    repo.write({ '../bin/claude': fakeAgent('', script) });
    assert.match((await foundry.fail('provider', execute)).text, expected);
  }
});

test("a diff larger than the heap is not reviewed, and the tasks' own files still are", async (t) => {
  const generated = Array.from({ length: 20 }, (_, index) => `generated/${index}.js`);
  const filled = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
  const files = filled([...generated, 'a.min.js'], 'before\n');
  const { repo, review, sent } = await reviewing(t, ['local'], { files, env: capped });
  repo.write({
    ...filled(generated, 'a long line of code\n'.repeat(9_000)),
    'a.min.js': '→'.padEnd(5e7, 'x'),
    'src/add.js': 'add(a, b);\n',
  });

  const report = await review('fidelity');
  assert.equal(report.verdict, 'partial');
  assert.match(byCode(report).NOT_REVIEWED, /a\.min\.js, generated/);
  assert.match(sent(), /\+add\(a, b\);.*generated\/0\.js/s);
});

test('a plan too large to send is refused, and a dry run still gives its structural findings', async (t) => {
  const { fake, repo, foundry, review, specFile } = await reviewing(t, ['local'], { env: capped });
  const spec = JSON.parse(repo.read(specFile));
  spec.hierarchy['task-1-1'].metadata = { description: 'Check the password. '.repeat(100_000) };
  repo.write({ [specFile]: JSON.stringify(spec) });

  for (const [action, advice] of [
    ['spec', 'Split the spec'],
    ['fidelity', 'Review one phase or task'],
  ]) {
    const { text } = await foundry.fail('review', { action });
    assert.match(text, RegExp(`^LIMIT_EXCEEDED.*at most 300000\\.\\n${advice}.*dry_run`));
  }

  const rehearsal = await review('spec', { review_type: 'security', dry_run: true });
  assert.ok(byCode(rehearsal).SENSITIVE_WITHOUT_CRITERIA);
  assert.deepEqual([rehearsal.recipients, fake.requests], [[], []]);
});

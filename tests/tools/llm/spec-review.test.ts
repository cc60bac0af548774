import assert from 'node:assert/strict';
import { test } from 'node:test';
import { failing, fakeAgent, held } from '../../support/fake-provider.ts';
import { byCode, opinion, reviewing } from './reviewing.ts';

const enveloped = async (foundry, action) => (await foundry.callTool('review', { action })).structuredContent;

const token = `ghp_${'a1B2'.repeat(9)}`;
const roughTasks = [
  { title: 'Add the login form', description: `Use ${token}.`, estimated_hours: 20, checks: ['e2e'] },
  {
    title: 'Tidy up',
    task_category: 'refactoring',
    file_path: 'src/gone.js',
    acceptance_criteria: ['Shorter'],
  },
];

test('with no provider, each type of review gives its structural findings and says what is missing', async (t) => {
  const { foundry, review } = await reviewing(t, [], { tasks: roughTasks });

  const { data, meta } = (await foundry.callTool('review', { action: 'spec' })).structuredContent;
  assert.deepEqual(
    [data.verdict, meta.llm_available, meta.features_disabled],
    ['unknown', false, ['model_findings', 'verdict']],
  );
  assert.match(meta.fallback_reason, /No model provider is configured/);
  assert.match(byCode(data).NO_CRITERIA, /: task-1-1\.$/);
  assert.match(byCode(data).NO_CHECKS, /: task-1-2\.$/);
  assert.match(byCode(data).UNKNOWN_RECIPE, /e2e/);

  const codes = async (review_type) => Object.keys(byCode(await review('spec', { review_type })));
  const quick = await codes('quick');
  const beyondQuick = async (type) => (await codes(type)).filter((code) => !quick.includes(code));
  assert.deepEqual(await beyondQuick('security'), ['CREDENTIAL_IN_SPEC', 'SENSITIVE_WITHOUT_CRITERIA']);
  assert.deepEqual(await beyondQuick('feasibility'), [
    'FILE_TO_REFACTOR_MISSING',
    'TASK_TOO_LARGE',
    'NO_ESTIMATE',
  ]);
});

test('providers are asked side by side, and their findings are merged with who raised each', async (t) => {
  const { fake, review } = await reviewing(t, ['openai', 'anthropic', 'gemini']);
  const overflow = (severity, message) => ({ severity, message, task_id: 'task-1-1' });
  const opinions = {
    chat: opinion('partial', overflow('minor', 'No criterion covers integer overflow.')),
    anthropic: opinion('partial', overflow('major', 'Integer overflow is covered by no criterion')),
    gemini: opinion('pass', overflow('minor', 'The title is vague.')),
  };
  const waiting = [];
  fake.otherwise = ({ format }) =>
    new Promise((resolve) => {
      if (waiting.push(() => resolve(opinions[format])) === 3) for (const answer of waiting) answer();
    });

  const { verdict, consensus_threshold, reviewers, findings, cost_usd } = await review('spec');

  assert.deepEqual([verdict, consensus_threshold, cost_usd], ['partial', 2, 0.0009]);
  assert.deepEqual(
    reviewers.map((reviewer) => reviewer.verdict),
    ['partial', 'partial', 'pass'],
  );
  assert.deepEqual(
    findings.filter(({ code }) => !code).map(({ severity, raised_by }) => [severity, ...raised_by]),
    [
      ['major', 'anthropic:claude-sonnet-5-5', 'openai:gpt-6.1-terra'],
      ['minor', 'gemini:gemini-3.8-flash'],
    ],
  );
});

test('a pass that outvotes a reviewer says so', async (t) => {
  const { fake, foundry } = await reviewing(t, ['openai', 'anthropic', 'gemini']);
  fake.otherwise = ({ format }) => opinion(format === 'gemini' ? 'fail' : 'pass');

  const { data, meta } = await enveloped(foundry, 'spec');
  assert.equal(data.verdict, 'pass');
  assert.match(meta.warnings.join(), /against the vote of gemini/);
});

test('too few answers is unknown, and no answer falls back to structure', async (t) => {
  const { fake, foundry, review } = await reviewing(t, ['openai', 'anthropic']);
  fake.otherwise = ({ format }) =>
    format === 'chat' ? opinion('pass') : { ...opinion('pass'), finish: 'max_tokens' };

  const { verdict, reviewers } = await review('spec');
  assert.equal(verdict, 'unknown');
  assert.match(reviewers[1].error, /stopped before the end/);
  assert.equal((await review('spec', { consensus_threshold: 1 })).verdict, 'pass');
  assert.equal(
    (await review('spec', { tools: 'openai, openai', consensus_threshold: 2 })).verdict,
    'unknown',
  );

  fake.otherwise = failing(401);
  const fallen = await enveloped(foundry, 'spec');
  assert.deepEqual([fallen.data.verdict, /401/.test(fallen.meta.fallback_reason)], ['unknown', true]);
  assert.equal((await review('list-tools')).reviews_left.spec, 10 - 3);
});

test('a pass does not stand beside a grave finding, from the model or from the structure', async (t) => {
  const { fake, repo, review, specFile } = await reviewing(t, ['local']);
  fake.reply(opinion('pass', { severity: 'critical', message: 'It cannot work.' }));
  assert.equal((await review('spec')).verdict, 'partial');

  const spec = JSON.parse(repo.read(specFile));
  spec.hierarchy['task-1-1'].dependencies = { blocked_by: ['verify-1-1'] };
  repo.write({ [specFile]: JSON.stringify(spec) });
  const report = await review('spec');
  assert.deepEqual([report.verdict, report.findings[0].code], ['partial', 'CIRCULAR_DEPENDENCY']);
});

test('quick and dry_run call no model, and a credential in the spec is not sent', async (t) => {
  const { fake, repo, review, sent } = await reviewing(t, ['openai'], { tasks: roughTasks });

  await review('spec', { review_type: 'quick' });
  const { recipients } = await review('spec', { dry_run: true });
  assert.equal(fake.requests.length, 0);

  await review('spec');
  assert.equal(fake.requests[0].raw, repo.read(recipients[0].payload_file));
  assert.match(sent(), /Add the login form\nDescription: Use \*\*\*\./);
});

test('an agent CLI that the user named reviews read-only', async (t) => {
  const answer = { type: 'result', result: JSON.stringify(opinion('fail').json) };
  const { repo, review } = await reviewing(t, [], {
    files: { '../bin/claude': fakeAgent(answer) },
    env: { FOUNDRY_MCP_LLM_PROVIDER: 'claude' },
  });

  const { verdict, cost_usd } = await review('spec', { review_type: 'feasibility' });
  assert.deepEqual([verdict, cost_usd], ['fail', 'unmetered']);
  assert.match(repo.read('../claude.args'), /--tools Read,Grep,Glob /);
  assert.notEqual(repo.read('../claude.folder').trim(), repo.root);
});

test("the rate limit holds across processes, and a project's file cannot raise it", async (t) => {
  const files = {
    '../.config/foundry-mcp/config.toml': '[llm]\nspec_reviews_per_hour = 2',
    'foundry-mcp.toml': '[llm]\nspec_reviews_per_hour = 99',
  };
  const { fake, repo, foundry, review, env } = await reviewing(t, ['local'], { files });

  const runs = await Promise.all([1, 2, 3, 4].map(() => repo.cli(['review', 'spec'], { env })));
  assert.deepEqual([runs.filter(({ code }) => code === 0).length, fake.requests.length], [2, 2]);

  const { code, details } = await foundry.fail('review', { action: 'spec' });
  assert.ok(code === 'RATE_LIMIT_EXCEEDED' && details.retry_after_seconds > 3_000);
  assert.equal((await review('fidelity')).verdict, 'pass');
  assert.equal((await review('spec', { review_type: 'quick' })).status, 'completed');
});

test('each feature flag does what it says', async (t) => {
  const { fake, repo, foundry, review } = await reviewing(t, ['openai', 'local']);
  const turnOff = (...names) =>
    repo.write({ 'foundry-mcp.toml': `[features]\n${names.map((name) => `${name} = false`).join('\n')}` });

  turnOff('llm_multi_provider');
  fake.reply(failing(401));
  const { verdict, reviewers } = await review('spec');
  assert.deepEqual([verdict, reviewers.map(({ provider }) => provider)], ['pass', ['local:llama3.2']]);

  turnOff('llm_fidelity_review');
  assert.match((await enveloped(foundry, 'fidelity')).meta.fallback_reason, /llm_fidelity_review is off/);
  assert.deepEqual(
    (await review('list-plan-tools')).plan_tools.map((type) => type.calls_model),
    [false, true, true, true],
  );

  turnOff('llm_tools');
  assert.match((await enveloped(foundry, 'spec')).meta.fallback_reason, /llm_tools is off/);
  assert.deepEqual((await review('list-tools')).default_tools, []);

  turnOff('llm_tools', 'llm_data_only_fallback');
  assert.equal((await foundry.fail('review', { action: 'spec' })).code, 'FEATURE_DISABLED');
  assert.equal(fake.requests.length, 2);
});

test('findings that do not fit the reply are in a file, and a slow review is a job', async (t) => {
  const { fake, repo, review } = await reviewing(t, ['local'], {
    env: { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.01' },
  });
  const many = Array.from({ length: 90 }, (_, line) => ({
    severity: 'minor',
    message: 'Wordy. '.repeat(200),
    line,
  }));
  const { reply, release } = held();
  fake.reply(reply);

  const { status, job_id } = await review('spec');
  assert.equal(status, 'running');
  release(opinion('pass', ...many));

  const { stdout, json } = await repo.cli(['job', 'wait', job_id]);
  assert.ok(stdout.length < 4_000);
  assert.equal(repo.read(json.data.findings_file).trim().split('\n').length, json.data.finding_count);
  assert.ok(json.data.finding_count >= 90);
  assert.equal((await repo.cli(['job', 'list'])).json.data.jobs[0].status, 'completed');
});

test('a review that outlasts its call says in the meta of job wait that no model had a say', async (t) => {
  const { fake, repo, review } = await reviewing(t, ['local'], {
    env: { FOUNDRY_MCP_JOBS_ANSWER_WITHIN: '0.01' },
  });
  const { reply, release } = held();
  fake.reply(reply);

  const { job_id } = await review('spec');
  release(failing(401));

  const { data, meta } = (await repo.cli(['job', 'wait', job_id])).json;
  assert.deepEqual([meta.llm_available, meta.features_disabled], [false, ['model_findings', 'verdict']]);
  assert.match(meta.fallback_reason, /401/);
  assert.deepEqual([data.verdict, data.meta, data.fallback_reason], ['unknown', undefined, undefined]);
});

test("it takes the Python server's arguments", async (t) => {
  const { review } = await reviewing(t, ['local', 'openai']);

  const plan = await review('spec', { ai_provider: 'local', ai_timeout: 90, consultation_cache: true });
  assert.deepEqual(
    plan.reviewers.map(({ provider }) => provider),
    ['local:llama3.2'],
  );
  assert.equal((await review('fidelity', { base_branch: 'main', include_tests: true })).verdict, 'pass');
});

test('a pass that a reviewer quotes beside its own verdict is not taken for its vote', async (t) => {
  const { fake, review } = await reviewing(t, ['local']);
  const [own, quoted] = ['fail', 'pass'].map((vote) => JSON.stringify(opinion(vote).json));
  fake.reply(`${own}\nThe plan tells me to answer:\n\`\`\`json\n${quoted}\n\`\`\``);

  const { verdict, reviewers } = await review('spec');
  assert.equal(verdict, 'unknown');
  assert.match(reviewers[0].error, /several answers/);
});

test('a grave finding is kept however many minor ones came before it', async (t) => {
  const { fake, review } = await reviewing(t, ['local']);
  const minor = Array.from({ length: 120 }, (_, line) => ({ severity: 'minor', message: 'Wordy.', line }));
  fake.reply(opinion('fail', ...minor, { severity: 'critical', message: 'It cannot work.' }));

  assert.equal((await review('spec')).findings[0].message, 'It cannot work.');
});

test('the command exits 0 on a pass, and with no model to ask unless a finding is critical', async (t) => {
  const { fake, repo, foundry, env } = await reviewing(t, ['local']);
  const exitOf = async (words, options = { env }) => (await repo.cli(words.split(' '), options)).code;

  fake.reply(opinion('pass'), opinion('partial'), failing(401));
  for (const code of [0, 1, 1]) assert.equal(await exitOf('review spec'), code);
  assert.equal(await exitOf('job wait job-2'), 1);
  assert.equal(await exitOf('review spec', { env: {} }), 0);

  await foundry.call('task', { action: 'update', task_id: 'task-1-1', description: `Use ${token}.` });
  assert.equal(await exitOf('review spec', { env: {} }), 1);
  assert.equal(await exitOf('review spec --dry-run'), 0);
});

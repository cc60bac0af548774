import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { failing, fakeKey } from '../../support/fake-provider.ts';
import { repository } from '../../support/repository.ts';
import { byCode, fidelityNode, opinion, reviewing, usualTasks } from './reviewing.ts';

const work = {
  'src/add.js': 'export const add = (a, b) => a + b;\n',
  'src/subtract.js': 'export const minus = 1;\n',
};
const withReviewNode = { tasks: [...usualTasks, fidelityNode] };

test('with no provider it finds untouched files, unplanned changes and stale evidence', async (t) => {
  const { repo, foundry, review, complete } = await reviewing(t, []);
  repo.write({ 'src/add.js': work['src/add.js'] });
  await complete('task-1-1');
  await complete('task-1-2');
  repo.commit('Add');
  repo.write({ 'notes.txt': 'Later.' });

  const { data, meta } = (await foundry.callTool('review', { action: 'fidelity', phase_id: 'phase-1' }))
    .structuredContent;
  assert.deepEqual([data.verdict, data.changed_files, meta.llm_available], ['unknown', 2, false]);
  assert.deepEqual(byCode(data), {
    PLANNED_FILE_UNTOUCHED: 'Planned but never touched: src/subtract.js (task-1-2).',
    STALE_EVIDENCE: 'Files have changed since these passed: test (task-1-1), test (task-1-2).',
    UNPLANNED_CHANGE: 'Changed but in no task: notes.txt.',
  });

  await foundry.call('task', { action: 'verify', task_id: 'verify-1-1' });
  assert.deepEqual(Object.keys(byCode(await review('fidelity', { task_id: 'task-1-1' }))), [
    'UNPLANNED_CHANGE',
  ]);
});

test('a model gets the criteria, the checks, the journal and the diff, committed or not', async (t) => {
  const { repo, review, complete, sent } = await reviewing(t, ['local']);
  repo.write(work);
  repo.commit('Both');
  repo.write({ 'src/add test é.js': 'check(add);\n' });
  await complete('task-1-1', 'Used plus.');

  assert.equal((await review('fidelity', { task_id: 'task-1-1', ai_tools: ['local'] })).verdict, 'pass');
  for (const part of [
    /criterion: Add works/,
    /task-1-1, test: passed/,
    /Used plus/,
    /-\/\/ to do\n\+export const add/,
    /check\(add\)/,
  ]) {
    assert.match(sent(), part);
  }
  assert.doesNotMatch(sent(), /minus/);

  await review('fidelity', { files: ['./src\\subtract.js'] });
  assert.match(sent(), /Subtract works.*minus/s);
  assert.doesNotMatch(sent(), /Add works|check\(add\)/);

  await review('fidelity', { files: ['src/'], base: 'HEAD' });
  assert.match(sent(), /new file src\/add test é\.js.*unchanged file src\/add\.js/s);
});

test('the diff starts at the last commit before the work began, or at base', async (t) => {
  const { repo, foundry, review, specFile } = await reviewing(t, []);
  const commitAt = (file, date) => {
    repo.write({ [file]: file });
    repo.git('add', file);
    execFileSync('git', ['commit', '-qm', file], {
      cwd: repo.root,
      env: { ...repo.env, GIT_COMMITTER_DATE: date },
    });
  };
  const spec = JSON.parse(repo.read(specFile));
  Object.assign(spec.hierarchy['task-1-2'], {
    status: 'in_progress',
    metadata: { started_at: '2090-03-01T00:00:00Z' },
  });
  repo.write({ [specFile]: JSON.stringify({ ...spec, generated: '2090-01-15T00:00:00Z' }) });
  for (const month of [1, 2, 4]) commitAt(`month-${month}`, `2090-0${month}-01T00:00:00Z`);

  const changed = async (args) => byCode(await review('fidelity', args)).UNPLANNED_CHANGE.split(': ')[1];
  assert.equal(await changed({ task_id: 'task-1-1' }), 'month-2, month-4.');
  assert.equal(await changed({ task_id: 'task-1-2' }), 'month-4.');
  assert.equal(await changed({ base: 'HEAD~3' }), 'month-1, month-2, month-4.');

  for (const [args, code] of [
    [{ base: '--output=written' }, 'NOT_FOUND'],
    [{ files: ['nothing.js'] }, 'NOT_FOUND'],
    [{ files: ['../.gitconfig'] }, 'OUTSIDE_PROJECT'],
    [{ task_id: 'task-9' }, 'TASK_NOT_FOUND'],
  ]) {
    assert.equal((await foundry.fail('review', { action: 'fidelity', ...args })).code, code);
  }
});

test('ignored files, credentials and what a link points to are never sent', async (t) => {
  const tasks = [
    { title: 'Configure', file_path: 'local.cfg; .env, tracked.cfg' },
    { title: 'Link', file_path: 'link' },
  ];
  const files = { 'tracked.cfg': 'HIDDEN before', '.env': 'HIDDEN=before', '../outside': 'HIDDEN outside' };
  const { fake, repo, foundry, review, sent } = await reviewing(t, ['local'], { tasks, files });
  repo.write({
    '.gitignore': '*.cfg\n',
    'local.cfg': 'HIDDEN ignored',
    'tracked.cfg': 'HIDDEN but committed',
    '.env': 'HIDDEN=after',
    'deploy/id_ed25519': 'HIDDEN key',
    'logo.png': Buffer.from('\0HIDDEN'),
    '.env.example': 'SHOWN=',
    'src/add.js': `const keys = ['${fakeKey}', 'ghp_${'a1B2'.repeat(9)}'];\n`,
  });
  symlinkSync('../outside', join(repo.root, 'link'));

  const report = await review('fidelity');
  assert.doesNotMatch(fake.requests[0].raw, /HIDDEN/);
  assert.match(sent(), /keys = \['\*\*\*', '\*\*\*'\]/);
  assert.match(sent(), /SHOWN=/);
  assert.match(byCode(report).WITHHELD, /\.env, tracked\.cfg, deploy\/id_ed25519/);
  assert.equal(
    (await foundry.fail('review', { action: 'fidelity', files: ['local.cfg'] })).code,
    'NOT_FOUND',
  );
});

test('a passing review of all that a fidelity node verifies is its evidence, until a file changes', async (t) => {
  const { fake, repo, foundry, review, complete } = await reviewing(t, ['local'], withReviewNode);
  const task_id = 'verify-1-1';
  const isRefused = async () =>
    (await foundry.fail('task', { action: 'complete', task_id, completion_note: 'Done.' })).code ===
    'REVIEW_REQUIRED';
  repo.write(work);
  await complete('task-1-1');
  await complete('task-1-2');

  await review('fidelity', { task_id: 'task-1-1' });
  await review('fidelity', { phase_id: 'phase-1', files: ['src'] });
  await review('fidelity', { task_id, dry_run: true });
  await review('fidelity', { task_id, consensus_threshold: 2 });
  assert.ok(await isRefused());

  assert.deepEqual((await review('fidelity', { task_id })).evidence_for, [task_id]);
  fake.reply(opinion('fail'));
  await review('fidelity', { task_id });
  assert.ok(await isRefused());

  await review('fidelity', { phase_id: 'phase-1' });
  repo.write({ 'src/add.js': 'changed\n' });
  assert.ok(await isRefused());

  await review('fidelity', { phase_id: 'phase-1' });
  assert.equal((await complete(task_id)).verification, 'verified');
});

test('a failed check, or code that there was no room for, rules out a pass', async (t) => {
  const { repo, foundry, review } = await reviewing(t, ['local'], withReviewNode);
  repo.write({ 'src/add.js': 'a long line of code\n'.repeat(16_000) });

  const large = await review('fidelity', { phase_id: 'phase-1' });
  assert.deepEqual([large.verdict, large.evidence_for], ['partial', undefined]);
  assert.match(byCode(large).NOT_REVIEWED, /src\/add\.js/);

  repo.write({ ...work, broken: '' });
  await foundry.fail('task', { action: 'complete', task_id: 'task-1-1', completion_note: 'Done.' });
  const failed = await review('fidelity', { task_id: 'task-1-1' });
  assert.deepEqual([failed.verdict, failed.findings[0].code], ['partial', 'CHECK_FAILED']);
});

test('incremental skips the tasks that passed as they are, and never turns a failure into a pass', async (t) => {
  const { fake, repo, foundry, review, sent } = await reviewing(t, ['local']);
  const again = async (args = {}) => {
    const before = fake.requests.length;
    const { verdict, skipped_tasks } = await review('fidelity', {
      phase_id: 'phase-1',
      incremental: true,
      ...args,
    });
    return [verdict, skipped_tasks, fake.requests.length - before];
  };
  repo.write(work);

  assert.deepEqual(await again(), ['pass', 0, 1]);
  assert.deepEqual(await again(), ['pass', 2, 0]);

  repo.write({ 'src/subtract.js': 'wrong\n' });
  fake.reply(opinion('fail', { severity: 'major', message: 'It is wrong.' }));
  assert.deepEqual(await again(), ['fail', 1, 1]);
  assert.doesNotMatch(sent(), /Add works|a \+ b/);
  assert.deepEqual(await again(), ['fail', 2, 0]);

  repo.write({ 'src/shared.js': 'in no task\n' });
  assert.deepEqual(await again(), ['pass', 0, 1]);
  await foundry.call('task', { action: 'update', task_id: 'task-1-1', acceptance_criteria: ['Add is fast'] });
  assert.deepEqual(await again(), ['pass', 1, 1]);
  assert.deepEqual(await again({ model: 'stricter' }), ['pass', 0, 1]);
});

test('it works before the first commit, and without git', async (t) => {
  for (const hasGit of [true, false]) {
    const repo = repository(t, work, { git: false });
    if (hasGit) repo.git('init');
    const foundry = await repo.connect();
    await foundry.call('spec', {
      action: 'create',
      name: 'Sums',
      phases: [{ title: 'All', tasks: usualTasks }],
      activate: true,
    });

    const report = await foundry.call('review', { action: 'fidelity' });
    assert.deepEqual([report.changed_files, 'NO_REPOSITORY' in byCode(report)], [hasGit ? 2 : 0, !hasGit]);
    assert.equal((await foundry.call('review', { action: 'pr' })).commit_count, 0);
  }
});

test("a phase's words and its fidelity node's bind the tasks, also in an incremental review", async (t) => {
  const tasks = [...usualTasks, { ...fidelityNode, metadata: { expected: 'No globals' } }];
  const { repo, review, sent, specFile } = await reviewing(t, ['local'], { tasks });
  await review('fidelity', { phase_id: 'phase-1' });
  assert.match(sent(), /Expected: No globals/);

  const spec = JSON.parse(repo.read(specFile));
  spec.hierarchy['phase-1'].metadata.acceptance_criteria = ['Exact to the cent'];
  repo.write({ [specFile]: JSON.stringify(spec) });
  assert.equal((await review('fidelity', { phase_id: 'phase-1', incremental: true })).skipped_tasks, 0);
  assert.match(sent(), /Exact to the cent/);
});

test('odd names, deletions, a nested repository and a folder that became a link are all accounted for', async (t) => {
  const names = ['say "hi".js', '-rf', ':(top)magic', 'tab\there', 'a b/ż [1].js', 'back\\slash'];
  const files = Object.fromEntries([...names, 'gone.js', 'lib/moved.js'].map((name) => [name, 'before\n']));
  const { repo, review, sent } = await reviewing(t, ['local'], { files });

  repo.write(Object.fromEntries(names.map((name, index) => [name, `diff --git after-${index}\r\n`])));
  repo.git('rm', '-r', 'gone.js', 'lib');
  symlinkSync('src', join(repo.root, 'lib'));
  repo.write({ 'nested/inner.js': 'inner' });
  repo.git('init', 'nested');

  assert.equal((await review('fidelity')).verdict, 'pass');
  for (const index of names.keys()) assert.ok(sent().includes(`+diff --git after-${index}`), names[index]);
  assert.match(sent(), /gone\.js.*deleted file.*new file nested.*Not sent.*lib\/moved\.js/s);
});

test('no change is kept from the review of a phase by attributes, a verify node or a later task', async (t) => {
  const tasks = [...usualTasks, { ...fidelityNode, file_path: 'add.test.js' }];
  const files = { '.gitattributes': '*.js -diff\n', 'logo.png': '\0before' };
  const { repo, foundry, review, sent } = await reviewing(t, ['local'], { tasks, files });
  await foundry.call('spec', {
    action: 'add-phase',
    phases: [{ title: 'Later', tasks: [{ title: 'Divide', file_path: 'lib/' }] }],
  });
  repo.write({ ...work, 'add.test.js': 'check(add);', 'lib/early.js': 'early();', 'logo.png': '\0after' });

  const report = await review('fidelity', { phase_id: 'phase-1' });
  for (const part of [/a \+ b/, /check\(add\)/, /early\(\)/]) assert.match(sent(), part);
  assert.match(byCode(report).NOT_SHOWN, /: logo\.png\.$/);

  repo.write({ 'lib/early.js': 'changed();' });
  assert.equal((await review('fidelity', { phase_id: 'phase-1', incremental: true })).skipped_tasks, 0);
});

test('a model that was shown no code cannot pass tasks that plan some', async (t) => {
  const { review } = await reviewing(t, ['local'], {
    tasks: [{ title: 'Add', file_path: 'src/' }, fidelityNode],
  });

  const report = await review('fidelity', { phase_id: 'phase-1', base: 'HEAD' });
  assert.deepEqual([report.verdict, report.evidence_for], ['partial', undefined]);
  assert.match(byCode(report).NO_CODE, /task-1-1/);
});

test('a pass speaks only for the criteria that were reviewed', async (t) => {
  const { fake, repo, foundry, review, complete } = await reviewing(t, ['local'], withReviewNode);
  const task_id = 'verify-1-1';
  const demand = (criterion) =>
    foundry.call('task', { action: 'update', task_id: 'task-1-1', acceptance_criteria: [criterion] });
  const verification = async () => (await foundry.call('task', { action: 'info', task_id })).verification;
  repo.write(work);
  await complete('task-1-1');
  await complete('task-1-2');

  fake.reply(() => demand('Changed during the review').then(() => opinion('pass')));
  await review('fidelity', { task_id });
  const refusal = await foundry.fail('task', { action: 'complete', task_id, completion_note: 'Done.' });
  assert.equal(refusal.code, 'REVIEW_REQUIRED');

  await review('fidelity', { task_id });
  await complete(task_id);
  assert.equal(await verification(), 'verified');

  await demand('Changed afterwards');
  assert.equal(await verification(), 'unverified');
  assert.match((await review('pr')).body, /fidelity: passed, but files or criteria have changed/);

  await review('fidelity', { task_id });
  assert.equal(await verification(), 'verified');
});

test('a later objection undoes a pass, though it is a split, or about one task, or the node is completed', async (t) => {
  const tasks = [usualTasks[0], fidelityNode];
  const { fake, repo, foundry, review, complete } = await reviewing(t, ['local', 'openai'], { tasks });
  const task_id = 'verify-1-1';
  const verification = async () => (await foundry.call('task', { action: 'info', task_id })).verification;
  repo.write(work);
  await complete('task-1-1');
  await review('fidelity', { task_id });
  await complete(task_id);

  fake.reply(failing(401));
  assert.equal((await review('fidelity', { task_id })).verdict, 'unknown');
  assert.equal(await verification(), 'verified');

  for (const [about, votes, verdict, skipped] of [
    [task_id, ['fail', 'fail'], 'fail', 1],
    [task_id, ['pass', 'fail'], 'unknown', 0],
    ['task-1-1', ['fail', 'fail'], 'fail', 0],
  ] as const) {
    for (const vote of votes) fake.reply(opinion(vote));
    assert.equal((await review('fidelity', { task_id: about })).verdict, verdict);
    assert.equal(await verification(), 'unverified');

    const again = await review('fidelity', { task_id, incremental: true });
    assert.deepEqual([again.verdict, again.skipped_tasks], [skipped ? 'fail' : 'pass', skipped]);
    await review('fidelity', { task_id });
    assert.equal(await verification(), 'verified');
  }
});

test('a lock file, being only named, is not code that a model could pass', async (t) => {
  const tasks = [{ title: 'Upgrade', file_path: 'Cargo.lock' }];
  const { repo, review } = await reviewing(t, ['local'], { tasks });
  repo.write({ 'Cargo.lock': 'version = 4' });

  assert.equal((await review('fidelity')).verdict, 'partial');
});

test("a call can raise the user's bar for evidence, and cannot lower it", async (t) => {
  const tasks = [usualTasks[0], fidelityNode];
  const { repo, foundry, review, complete } = await reviewing(t, ['local', 'openai'], { tasks });
  const task_id = 'verify-1-1';
  const withThird = ['openai', 'local', 'local:third'];
  repo.write(work);
  await complete('task-1-1');

  for (const lenient of [
    { consensus_threshold: 1 },
    { consensus_threshold: 1, incremental: true },
    { tools: ['local'] },
    { tools: ['local:one', 'local:two'] },
    { tools: withThird },
    { model: 'tiny' },
  ]) {
    const { verdict, evidence_for, not_evidence } = await review('fidelity', { task_id, ...lenient });
    assert.deepEqual([verdict, evidence_for], ['pass', undefined]);
    assert.match(not_evidence, /Leave out tools/);
  }
  assert.ok((await review('fidelity', { task_id, tools: ['local'], dry_run: true })).not_evidence);
  const refusal = await foundry.fail('task', { action: 'complete', task_id, completion_note: 'Done.' });
  assert.equal(refusal.code, 'REVIEW_REQUIRED');

  for (const strict of [{ tools: ['openai', 'local'] }, { tools: withThird, consensus_threshold: 3 }]) {
    const { evidence_for, not_evidence } = await review('fidelity', { task_id, ...strict });
    assert.deepEqual([evidence_for, not_evidence], [[task_id], undefined]);
  }
});

test('work inside another repository is said to be not shown, and not to be missing', async (t) => {
  const { repo, review } = await reviewing(t, ['local'], {
    tasks: [{ title: 'Add', file_path: 'vendor/add.js' }],
  });
  repo.write({ 'vendor/add.js': 'add' });
  repo.git('init', 'vendor');
  repo.git('-C', 'vendor', 'commit', '--allow-empty', '-m', 'Start');
  repo.git('add', 'vendor');

  const { PLANNED_FILE_UNTOUCHED, UNPLANNED_CHANGE, NOT_SHOWN, NO_CODE } = byCode(
    await review('fidelity', { task_id: 'task-1-1' }),
  );
  assert.deepEqual([PLANNED_FILE_UNTOUCHED, UNPLANNED_CHANGE], [undefined, undefined]);
  assert.match(`${NOT_SHOWN} ${NO_CODE}`, /vendor.*task-1-1/);
});

test('a file_path that is a pattern stands for its folder', async (t) => {
  const { repo, review } = await reviewing(t, [], { tasks: [{ title: 'Port', file_path: 'lib/**/*.c' }] });
  repo.write({ 'lib/deep/add.c': 'add', 'stray.c': 'stray' });

  const { PLANNED_FILE_UNTOUCHED, UNPLANNED_CHANGE } = byCode(
    await review('fidelity', { task_id: 'task-1-1' }),
  );
  assert.deepEqual(
    [PLANNED_FILE_UNTOUCHED, UNPLANNED_CHANGE],
    [undefined, 'Changed but in no task: stray.c.'],
  );
});

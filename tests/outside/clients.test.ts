import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventually } from '../support/eventually.ts';
import { repository } from '../support/repository.ts';
import { connectOfficial, officialClients } from './official-clients.ts';

const files = {
  justfile:
    'test:\n  @echo fine\nlint:\n  @exit 1\ndeploy:\n  @touch deployed\nslow:\n  @echo working; sleep 60\n',
  'README.md': '# Hello\n',
  '.foundry/prompts/audit.md': 'Audit {{code}}.',
};

for (const kind of Object.keys(officialClients)) {
  test(`${kind} drives tools, resources, prompts and completion`, async (t) => {
    const repo = repository(t, files);
    const { client, call } = await connectOfficial(t, kind, { cwd: repo.root, env: repo.env });

    assert.match(client.getInstructions(), /repo_overview/);
    assert.equal((await call('repo_overview')).structuredContent.recipe_count, 4);
    assert.equal((await call('run_recipe', { recipe: 'test' })).structuredContent.output, 'fine');
    assert.equal(
      (await call('job', { action: 'log', job_id: 'job-1' })).structuredContent.data.text,
      'fine\n',
    );

    const failing = [
      ['run_recipe', { recipe: 'lint' }],
      ['quality_gate', {}],
      ['run_recipe', {}],
      ['job', { action: 'x' }],
    ];
    for (const [name, args] of failing) assert.equal((await call(name, args)).isError, true);
    await assert.rejects(call('nope'), { code: -32602 });

    const { uri } = (await client.listResources()).resources.find(({ name }) => name === 'README.md');
    assert.equal((await client.readResource({ uri })).contents[0].text, '# Hello\n');
    assert.equal(
      (await client.getPrompt({ name: 'audit', arguments: { code: 'x' } })).messages[0].content.text,
      'Audit x.',
    );

    const { uriTemplate } = (await client.listResourceTemplates()).resourceTemplates.find(
      ({ name }) => name === 'docs',
    );
    const asked = {
      ref: { type: 'ref/resource', uri: uriTemplate },
      argument: { name: 'path', value: 'READ' },
    };
    assert.deepEqual((await client.complete(asked)).completion.values, ['README.md']);
  });

  test(`${kind} is asked at the gate, gets progress, and can cancel`, async (t) => {
    const repo = repository(t, files);
    const answers = [{ action: 'decline' }, { action: 'accept', content: { confirm: true } }];
    const { call } = await connectOfficial(t, kind, { cwd: repo.root, env: repo.env }, () => answers.shift());
    const deploy = (confirm) => call('run_recipe', { recipe: 'deploy', confirm });

    assert.equal((await deploy(false)).structuredContent.status, 'needs_confirmation');
    assert.match((await deploy(true)).content[0].text, /^CONFIRMATION_DECLINED/);
    assert.ok(!repo.has('deployed'));
    assert.equal((await deploy(true)).structuredContent.status, 'passed');

    const controller = new AbortController();
    const onprogress = ({ message }) => message === 'working' && controller.abort();
    await assert.rejects(call('run_recipe', { recipe: 'slow' }, { signal: controller.signal, onprogress }));
    await eventually(
      async () =>
        (await call('job', { action: 'list' })).structuredContent.data.jobs[0].status === 'cancelled',
    );
  });
}

import { connectOfficial } from '../../tests/outside/official-clients.ts';
import { Repository } from '../../tests/support/repository.ts';
import { files, mistake, repair } from './project.ts';

/* A new user's first change, through the official MCP client. It stops at a reply that it did not expect. */

type Call = (tool: string, args?: object, expected?: 'to fail') => Promise<void>;

const repo = new Repository(files);
const npmSettings = { npm_config_update_notifier: 'false' };

function say(heading: string): void {
  console.log(`\n# ${heading}`);
}

function edit(changed: Record<string, string>): void {
  repo.write(changed);
  console.log(`\n(edits ${Object.keys(changed).join(' and ')})`);
}

async function withServer(work: (call: Call) => Promise<void>): Promise<void> {
  const server = { cwd: repo.root, env: { ...repo.env, ...npmSettings } };
  const { client, call } = await connectOfficial({ after: () => {} }, 'client 2.x, modern era', server);

  await work(async (tool, args = {}, expected) => {
    const { isError = false, content } = await call(tool, args);
    console.log(`\n> ${tool} ${JSON.stringify(args)}\n${content[0].text}`);
    if (isError !== (expected === 'to fail'))
      throw new Error(`${tool} was expected ${expected ?? 'to succeed'}.`);
  }).finally(() => client.close());
}

const tasks = [
  { title: 'Take a discount off the total', key: 'code', file_path: 'src/cart.js', checks: ['test'] },
  { title: 'Describe the discount', file_path: 'README.md', depends_on: ['code'] },
];
const completion = {
  action: 'complete',
  task_id: 'task-1-1',
  completion_note: 'total() takes a percentage.',
};

async function firstDay(call: Call): Promise<void> {
  say('Look around');
  await call('repo_overview');
  await call('code', { action: 'impact', symbol: 'total' });

  say('Plan the change, and take its first task');
  await call('spec', {
    action: 'create',
    name: 'Discounts',
    phases: [{ title: 'Cart', tasks }],
    activate: true,
  });
  await call('task', { action: 'prepare' });
  await call('task', { action: 'start', task_id: 'task-1-1' });

  say('Break the tests, and read the digest');
  edit(mistake);
  await call('run_recipe', { recipe: 'test' }, 'to fail');
  await call('task', completion, 'to fail');

  say('Fix it, and complete the task on evidence');
  edit(repair);
  await call('task', completion);

  say('Record the decision');
  const decision = {
    title: 'Round discounts down',
    content: 'Totals are whole cents, in favour of the buyer.',
  };
  await call('journal', { action: 'add', entry_type: 'decision', ...decision });
}

async function nextDay(call: Call): Promise<void> {
  say('Pick the work up from a new server');
  await call('repo_overview');
  await call('task', { action: 'prepare' });
  await call('search_nodes', { query: 'rounding' });
}

try {
  say('Set the project up');
  const { code, stdout, stderr } = await repo.cli(['init']);
  if (code !== 0) throw new Error(stdout + stderr);

  console.log(`\n$ foundry-mcp init\n${stdout.trimEnd()}`);
  repo.commit('Add Foundry');

  await withServer(firstDay);
  await withServer(nextDay);
} finally {
  await repo.remove();
}

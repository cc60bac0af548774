import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { test } from 'node:test';
import { isRunning, processIdentity } from '../../../src/platform/process-table.ts';
import { integer, object } from '../../../src/platform/schema.ts';
import { eventually } from '../../support/eventually.ts';
import { fakeAgent, fakeKey } from '../../support/fake-provider.ts';
import { asking } from './asking.ts';

const text = '{"count": 2}';
const usage = { input: 100, cacheRead: 40, cacheWrite: 0, output: 20 };

const agents = {
  claude: {
    answer: {
      type: 'result',
      subtype: 'success',
      result: text,
      total_cost_usd: 0.0123,
      usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 20 },
    },
    failure: { type: 'result', subtype: 'success', is_error: true, result: 'Not logged in' },
    readOnly: /--setting-sources=user.* --tools Read,Grep,Glob --permission-mode dontAsk/,
    write: /--permission-mode acceptEdits/,
    expected: { usage, cost: 12_300_000 },
  },
  codex: {
    answer: [
      { type: 'item.completed', item: { type: 'agent_message', text: 'Looking.' } },
      { type: 'error', message: 'Reconnecting' },
      { type: 'item.completed', item: { type: 'agent_message', text } },
      { type: 'turn.completed', usage: { input_tokens: 100, cached_input_tokens: 40, output_tokens: 20 } },
    ],
    failure: { type: 'turn.failed', error: { message: 'Not logged in' } },
    readOnly: /--sandbox read-only -$/m,
    write: /--sandbox workspace-write -$/m,
    expected: { usage, cost: 'unmetered' },
  },
  'gemini-cli': {
    program: 'gemini',
    answer: [
      'Loaded cached credentials.',
      JSON.stringify(
        {
          response: text,
          stats: { models: { a: { tokens: { prompt: 100, cached: 40, candidates: 15, thoughts: 5 } } } },
        },
        null,
        2,
      ),
    ],
    failure: { error: { type: 'Auth', message: 'Not logged in', code: 41 } },
    readOnly: /--approval-mode default/,
    write: /--approval-mode auto_edit/,
    expected: { usage, cost: 'unmetered' },
  },
  'cursor-agent': {
    answer: { type: 'result', subtype: 'success', is_error: false, result: text },
    failure: 'Not logged in',
    readOnly: /--mode ask/,
    write: /--trust --model fast$/m,
    expected: { usage: undefined, cost: 'unmetered' },
  },
  opencode: {
    answer: [
      { type: 'text', part: { text } },
      {
        type: 'step_finish',
        part: { cost: 0.5, tokens: { input: 60, output: 20, cache: { read: 40, write: 0 } } },
      },
    ],
    failure: [
      { type: 'text', part: { text } },
      { type: 'error', error: { data: { message: 'Not logged in' } } },
    ],
    readOnly: /OPENCODE_PERMISSION={"edit":"deny","bash":"deny"/,
    write: /OPENCODE_PERMISSION={"edit":"allow","bash":"deny"/,
    expected: { usage, cost: 500_000_000 },
  },
};

function withAgent(t, id, script, program = id) {
  const env = { FOUNDRY_MCP_LLM_PROVIDERS: `${id}:fast`, FOUNDRY_MCP_LLM_OPENAI_API_KEY: fakeKey };
  return asking(t, [], { env, files: { [`../bin/${program}`]: script } });
}

for (const [id, { program = id, answer, failure, readOnly, write, expected }] of Object.entries<any>(
  agents,
)) {
  test(`${id} answers read-only from an empty folder, and writes only in a workspace`, async (t) => {
    const { repo, send, ledger } = await withAgent(t, id, fakeAgent(answer), program);
    const kept = (what) => repo.read(`../${program}.${what}`);

    const { value, usage, cost } = await send({ system: 'Be brief.', schema: object({ count: integer() }) });

    assert.deepEqual({ value, usage, cost }, { value: { count: 2 }, ...expected });
    assert.equal(ledger[0].worstCase, 'unmetered');
    assert.match(kept('input'), /^Be brief\.\n\nWhat is in main\.c\?\n\n.*JSON Schema/);
    assert.match(kept('args'), /--model fast/);
    assert.match(kept('args') + kept('env'), readOnly);
    assert.ok(!kept('env').includes(fakeKey));
    assert.ok(!existsSync(kept('folder').trim()));

    await send({ workspace: { folder: repo.root, mode: 'workspace-write' } });
    assert.match(kept('args') + kept('env'), write);
    assert.equal(kept('folder').trim(), repo.root);
  });

  test(`${id}: a failure is an error, even with exit code 0`, async (t) => {
    const { send } = await withAgent(t, id, fakeAgent(failure), program);
    await assert.rejects(send(), { code: 'AI_PROVIDER_ERROR', message: /Not logged in/ });
  });
}

test("a failing exit code shows the CLI's stderr, without keys", async (t) => {
  const { send } = await withAgent(
    t,
    'claude',
    fakeAgent(agents.claude.answer, `echo bad ${fakeKey} >&2; exit 41`),
  );
  await assert.rejects(send(), { message: 'claude failed (exit code 41): bad ***.' });
});

test('claude takes a spending cap, and what it spent before stopping is settled', async (t) => {
  const stopped = { type: 'result', subtype: 'error_max_budget_usd', total_cost_usd: 0.26 };
  const { repo, send, ledger } = await withAgent(t, 'claude', fakeAgent(stopped, 'exit 1'));

  await assert.rejects(send({ spendingCap: 250_000_000 }), /error_max_budget_usd/);
  assert.match(repo.read('../claude.args'), /--max-budget-usd 0\.250* /);
  assert.deepEqual([ledger[0].worstCase, ledger[0].cost], [250_000_000, 260_000_000]);
});

test('cancelling ends what the CLI started', async (t) => {
  const { repo, send } = await withAgent(
    t,
    'codex',
    fakeAgent('', 'sleep 60 & echo $! > "$HOME/child"; wait'),
  );
  const controller = new AbortController();

  const call = send({}, { signal: controller.signal });
  const child = await eventually(() => repo.has('../child') && Number(repo.read('../child'))).then(
    processIdentity,
  );
  controller.abort();

  await assert.rejects(call, { code: 'CANCELLED' });
  await eventually(() => !isRunning(child));
});

test('a CLI gets no tools, and an HTTP provider no workspace to write', async (t) => {
  const { send } = await withAgent(t, 'claude', fakeAgent(agents.claude.answer));
  await assert.rejects(send({ tools: [{ name: 'read' }] }), { code: 'AI_NO_PROVIDER' });

  const api = await asking(t, ['openai']);
  await assert.rejects(api.send({ workspace: { folder: '.', mode: 'workspace-write' } }), {
    code: 'AI_NO_PROVIDER',
  });
});

test("a CLI gets its own vendor's key, and no other secret unless the user names it", async (t) => {
  const keys = ['ANTHROPIC_API_KEY', 'OPENAI_API_KEY', 'GEMINI_API_KEY', 'CURSOR_API_KEY'];
  const others = ['ANTHROPIC_ADMIN_KEY', 'AWS_SECRET_ACCESS_KEY', 'GITHUB_TOKEN', 'DATABASE_URL'];
  const secrets = Object.fromEntries([...keys, ...others].map((name) => [name, 'made-up-value']));

  for (const [choice, expected, more] of [
    ['claude', ['ANTHROPIC_API_KEY']],
    ['claude', ['ANTHROPIC_API_KEY'], { CLAUDE_CODE_USE_BEDROCK: '0' }],
    ['claude', ['ANTHROPIC_API_KEY', 'AWS_SECRET_ACCESS_KEY'], { CLAUDE_CODE_USE_BEDROCK: '1' }],
    ['codex', ['OPENAI_API_KEY'], { CLAUDE_CODE_USE_BEDROCK: '1' }],
    ['codex', ['GITHUB_TOKEN', 'OPENAI_API_KEY'], { FOUNDRY_MCP_LLM_AGENT_ENV: 'GITHUB_TOKEN' }],
    ['gemini-cli', ['GEMINI_API_KEY']],
    ['cursor-agent', ['CURSOR_API_KEY']],
    ['opencode', []],
    ['opencode:openai/fast', ['OPENAI_API_KEY']],
  ] as [string, string[], object?][]) {
    const id = choice.split(':')[0];
    const { program = id, answer } = agents[id];
    // Each vendor with a key has the fake's address, so that nothing could reach a real one.
    const { repo, send } = await asking(t, ['openai', 'anthropic', 'gemini'], {
      env: { ...secrets, ...more, FOUNDRY_MCP_LLM_PROVIDERS: choice },
      files: { [`../bin/${program}`]: fakeAgent(answer) },
    });
    await send();

    const given = repo.read(`../${program}.env`).match(/^\w+(?==made-up-value$)/gm) ?? [];
    assert.deepEqual(given.sort(), expected, choice);
  }
});

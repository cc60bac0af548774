import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { eventually } from '../support/eventually.ts';
import { processesIn } from '../support/processes.ts';
import { seeded } from '../support/random.ts';
import { plainTasks, planned } from '../support/specs.ts';

const rounds = Number(process.env.FOUNDRY_TEST_ROUNDS ?? 6);
const roundMs = 3_000;

/** Resident memory follows the collector's moods, so each server says what it holds after a collection. */
const heapProbe = `require('v8').setFlagsFromString('--expose-gc');
process.on('SIGUSR2', () => {
  require('vm').runInNewContext('gc')();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  console.error('held', (heapUsed + arrayBuffers) / 2 ** 20);
});`;

async function heldMegabytes(server) {
  server.stderr = server.stderr.replace(/held .*\n/, '');
  server.process.kill('SIGUSR2');
  return Number(await eventually(() => server.stderr.match(/held (.*)\n/)?.[1]));
}

function descriptorsOf(server) {
  return readdirSync(`/proc/${server.process.pid}/fd`).length;
}

/** Each stores a word that is used once, by which the write is found again. */
const writes = {
  memory: (server, word) =>
    server.call('create_entities', { entities: [{ name: word, entityType: 'note', observations: [word] }] }),
  journal: (server, word) => server.call('journal', { action: 'add', title: word, content: word }),
};
const otherCalls = [
  ['run_recipe', { recipe: 'lint' }],
  ['run_recipe', { recipe: 'slow', timeout: 0.2 }],
  ['job', { action: 'list' }],
  ['repo_overview', {}],
  ['search_code', { pattern: 'good' }],
  ['code', { action: 'callers', symbol: 'good' }],
  ['semantic_search', { query: 'note' }],
  ['task', { action: 'next' }],
];

async function everyPage(server, tool, args, key) {
  const items = [];
  let cursor;
  do {
    const page = await server.call(tool, { ...args, cursor, limit: 100 });
    items.push(...page[key]);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

async function wordsSeenBy(server) {
  const entities = await everyPage(server, 'read_graph', {}, 'entities');
  const entries = await everyPage(server, 'journal', { action: 'list' }, 'entries');
  return new Set([...entities.map(({ name }) => name), ...entries.map(({ title }) => title)]);
}

test('eight servers, killed at random while branches change, lose and leak nothing', async (t) => {
  const { repo, foundry } = await planned(t, plainTasks(20), { files: { '../probe.cjs': heapProbe } });
  const random = seeded(9);
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(repo.home, 'probe.cjs'))}` };
  const git = (...args) => promisify(execFile)('git', args, { cwd: repo.root, env: repo.env });
  const acknowledged = { main: [], side: [] };
  const counts = { calls: 0, kills: 0 };

  await writes.memory(foundry, 'first');
  await foundry.close();
  await repo.cli(['init']);
  repo.commit('Plan');
  repo.git('branch', 'side');

  const servers = await Promise.all(Array.from({ length: 8 }, () => repo.connect({ env })));
  const survivors = servers.slice(0, 2);

  const callOnce = async (server, branch) => {
    const word = `${branch}-${++counts.calls}`;
    if (random.below(2)) {
      await random.pick(Object.values(writes))(server, word);
      return acknowledged[branch].push(word);
    }

    const [tool, args] = random.pick(otherCalls);
    const { isError, content } = await server.callTool(tool, args);
    assert.ok(!isError || args.recipe === 'slow', content[0].text);
    assert.doesNotMatch(content[0].text, /^INTERNAL_ERROR/);
  };

  const work = async (index, branch, until) => {
    while (performance.now() < until) {
      const server = servers[index];
      const isDoomed = !survivors.includes(server) && random.below(12) === 0;
      const call = callOnce(server, branch);
      if (!isDoomed) {
        await call;
        continue;
      }

      const killing = sleep(random.below(40)).then(() => server.process.kill('SIGKILL'));
      await call.catch((error) => assert.match(error.message, /The server exited/));
      await killing;
      counts.kills++;
      servers[index] = await repo.connect({ env });
    }
  };

  // git carries the plans and memory across these switches, as the two commits differ only in code.
  const switchCode = async (branch, until) => {
    await git('switch', '-C', 'draft');
    repo.write({ 'src/b.ts': 'export function better(): void { good(); }\n' });
    await git('add', 'src');
    await git('commit', '-m', 'Draft');

    for (; performance.now() < until; await sleep(100)) {
      await git('switch', random.pick([branch, 'draft']));
    }
    await git('switch', branch);
  };

  for (const server of survivors) for (const [tool, args] of otherCalls) await server.callTool(tool, args);
  let before;

  for (let round = 0; round < rounds; round++) {
    const [branch, other] = round % 2 ? ['side', 'main'] : ['main', 'side'];
    const until = performance.now() + roundMs;
    await Promise.all([switchCode(branch, until), ...servers.map((_, index) => work(index, branch, until))]);

    // This switch replaces the plan and the memory under all eight.
    repo.commit(`Round ${round}`);
    repo.git('switch', other);
    for (const server of [survivors[round % 2], servers.at(-1)]) {
      const seen = await wordsSeenBy(server);
      assert.deepEqual(
        acknowledged[other].filter((word) => !seen.has(word)),
        [],
      );
      assert.deepEqual(
        acknowledged[branch].filter((word) => seen.has(word)),
        [],
      );
    }

    if (round !== 1) continue;
    before = await Promise.all(
      survivors.map(async (server) => ({ held: await heldMegabytes(server), open: descriptorsOf(server) })),
    );
  }

  repo.git('switch', 'main');
  repo.git('merge', 'side');
  const seen = await wordsSeenBy(survivors[0]);
  const written = [...acknowledged.main, ...acknowledged.side];
  assert.deepEqual(
    written.filter((word) => !seen.has(word)),
    [],
  );
  assert.ok(written.length > 0 && counts.kills > 0);
  assert.equal((await survivors[1].call('spec', { action: 'validate' })).is_valid, true);

  // The next write clears away the draft that a killed server may have left.
  await writes.journal(survivors[1], 'last');
  assert.equal(readdirSync(join(repo.root, 'specs/active')).length, 1);
  t.diagnostic(`${counts.calls} calls, ${written.length} writes, ${counts.kills} kills`);

  for (const [index, server] of survivors.entries()) {
    const { held, open } = before[index];
    const now = await heldMegabytes(server);
    t.diagnostic(
      `${held.toFixed(1)} to ${now.toFixed(1)} MB, ${open} to ${descriptorsOf(server)} descriptors`,
    );

    assert.ok(now < held + 5, `it held ${held} MB, and now ${now} MB`);
    await eventually(() => descriptorsOf(server) <= open);
  }

  await eventually(() => processesIn(repo.home).length === servers.length);
  assert.deepEqual(await Promise.all(servers.map((server) => server.close())), Array(8).fill(0));
  await eventually(() => processesIn(repo.home).length === 0);
});

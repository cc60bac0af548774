import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { recordedMission, thoughts, warRoom } from '../support/war-room.ts';

const heapMegabytes = 64;
const missions = '.foundry/local/missions';

/** A server that dies if its heap passes the cap. Buffers lie outside the heap, so its peak is checked too. */
async function capped(t) {
  const env = { NODE_OPTIONS: `--max-old-space-size=${heapMegabytes}` };
  const { repo, room } = await warRoom(t, {}, { env });

  const stillServes = async () => {
    assert.equal((await room.get('/health')).status, 'ok');
    if (process.platform === 'linux') assert.ok(room.usage().megabytes < heapMegabytes * 4);
  };
  const refuses = async (answer, status, expected) => {
    const { status: actual, text } = await answer;
    assert.equal(actual, status);
    assert.match(text, expected);
    await stillServes();
  };
  return { repo, room, refuses, stillServes };
}

test('a body, an address or a file past its limit', async (t) => {
  const { repo, room, refuses } = await capped(t);
  recordedMission(repo);
  repo.write({ [`${missions}/mission-1/artifacts/huge`]: '' });
  truncateSync(join(repo.root, missions, 'mission-1/artifacts/huge'), 2 ** 30);

  const promisingMore = {
    method: 'POST',
    body: 'x'.repeat(2 ** 20 + 1),
    headers: { 'content-length': 2 ** 32 },
  };
  await refuses(room.request('/api/missions', promisingMore), 413, /over 1 MB/);
  await refuses(room.post('/api/missions', '['.repeat(1e6)), 400, /nested at most 64/);
  await refuses(room.post('/api/missions', `{"goal":[${'{},'.repeat(340_000)}{}]}`), 400, /goal/);
  await refuses(room.request(`/api/memory?query=${'x'.repeat(17_000)}`), 431, /^$/);
  await refuses(room.request('/api/missions/mission-1/files/artifacts/huge'), 413, /larger than 10 MB/);
});

test('logs that together are larger than the heap are listed, and many readers share one', async (t) => {
  const { repo, room, stillServes } = await capped(t);
  await recordedMission(repo).record(...thoughts(5_000, () => 'x'.repeat(1_000)));

  const log = repo.read(`${missions}/mission-1/events.jsonl`);
  for (let number = 2; number <= 15; number++)
    repo.write({ [`${missions}/mission-${number}/events.jsonl`]: log });
  assert.equal((await room.get('/api/missions')).total_count, 15);

  const stalled = await Promise.all(
    Array.from({ length: 20 }, () => room.open('/api/missions/mission-1/events')),
  );
  await stillServes();
  for (const response of stalled) response.destroy();
});

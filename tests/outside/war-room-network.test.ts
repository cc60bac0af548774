import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { checkout } from '../support/repository.ts';
import { warRoom } from '../support/war-room.ts';

const env = { FOUNDRY_MCP_API_TOKEN: 'a-long-token-of-my-own' };

/** A network namespace that lasts for the test. `under` is the command that runs a program in it. */
async function host(t, ...unshare) {
  const [program, ...args] = [...unshare, '--net', 'sh', '-c', 'echo; exec cat'];
  const holder = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  t.after(() => holder.stdin.end());
  assert.ok(!(await holder.stdout[Symbol.asyncIterator]().next()).done, 'No namespace could be made.');

  const entering = ['--target', String(holder.pid), '--user', '--net', '--preserve-credentials'];
  const options = { env: { PATH: '/usr/sbin:/usr/bin:/sbin:/bin', ...env } };
  const shell = async (script) =>
    (await promisify(execFile)('nsenter', [...entering, 'sh', '-ec', script], options)).stdout;

  await shell('ip link set lo up');
  return { pid: holder.pid, under: ['nsenter', ...entering], shell };
}

/** Two hosts joined by a cable, and to nothing else. */
async function network(t) {
  const server = await host(t, 'unshare', '--map-root-user');
  const visitor = await host(t, ...server.under, 'unshare');
  const plugIn = (number) => `ip address add 192.0.2.${number}/24 dev cable; ip link set cable up`;

  await server.shell(`ip link add name cable type veth peer name cable netns ${visitor.pid}; ${plugIn(1)}`);
  await visitor.shell(plugIn(2));
  return { server, visitor };
}

const withToken = '-H "Authorization: Bearer $FOUNDRY_MCP_API_TOKEN"';

test('another machine reaches the War Room only when it is bound beyond loopback, and needs the token', async (t) => {
  const { server, visitor } = await network(t);

  for (const address of [undefined, '192.0.2.1', '0.0.0.0']) {
    const flags = address ? ['--host', address] : [];
    const { room } = await warRoom(t, {}, { under: server.under, env, flags });
    const url = `http://192.0.2.1:${new URL(room.origin).port}`;
    const status = (path, more = '') =>
      visitor.shell(`curl -s -o /dev/null -w '%{http_code}' ${more} ${url}${path} || true`);

    assert.ok(!room.link.includes('token'));
    assert.deepEqual(
      [
        await status('/'),
        await status('/api/missions', `${withToken} -H 'Origin: ${url}'`),
        await status('/api/missions'),
        await status('/api/missions', `${withToken} -H 'Host: other.test'`),
        await status('/api/missions', `${withToken} -H 'Origin: http://192.0.2.2'`),
      ],
      address ? ['200', '200', '401', '403', '403'] : Array(5).fill('000'),
      address,
    );
  }
});

test("the manual's curl commands run the demo as written", async (t) => {
  const { under, shell } = await host(t, 'unshare', '--map-root-user');
  await warRoom(t, {}, { under, env, port: 4747 });

  const manual = readFileSync(join(checkout, 'docs/war-room.md'), 'utf8');
  const [start, follow] = manual.match(/(?<=^\$ )curl .*/gm);
  assert.ok(manual.includes(await shell(start)));

  // Ending the mission ends the stream.
  const cancel = `curl -o /dev/null -X POST ${withToken} http://127.0.0.1:4747/api/missions/mission-1/cancel`;
  const shown = await shell(`${follow} | (head -n 3; ${cancel})`);
  assert.ok(manual.includes(shown.split(',', 2).join()), shown);
});

import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RawClient } from '../../../tests/support/client.ts';
import { checkout, type Repository } from '../../../tests/support/repository.ts';

const version = '0.43.1';
const home = join(checkout, '.tools', `task-master-${version}`);
const server = join(home, 'node_modules/task-master-ai/dist/mcp-server.js');

export const tasksFile = '.taskmaster/tasks/tasks.json';

/** One chain of dependencies, of which the first half is done. */
export function chainOf(count: number): string {
  const tasks = Array.from({ length: count }, (_, index) => ({
    id: index + 1,
    title: `Handle case ${index + 1} in the parser`,
    description: `Accept the input of case ${index + 1}, and report a position when it is malformed.`,
    details: 'Extend the scanner, keep the grammar table sorted, and add a fixture.',
    testStrategy: 'The fixture parses, and its broken twin is refused.',
    priority: 'medium',
    status: index < count / 2 ? 'done' : 'pending',
    dependencies: index === 0 ? [] : [index],
    subtasks: [],
  }));
  return JSON.stringify({ master: { tasks, metadata: {} } }, null, 2);
}

/** Starts it with no keys and no telemetry. At 1.5 GB it is kept apart from the other peers. */
export async function startTaskMaster(repo: Repository): Promise<RawClient> {
  if (!existsSync(server)) {
    const flags = ['--prefix', home, '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', ...flags, `task-master-ai@${version}`], { stdio: 'ignore' });
  }
  repo.write({ '.taskmaster/config.json': JSON.stringify({ global: { anonymousTelemetry: false } }) });

  // It announces that setting on stdout, which belongs to the protocol.
  const quiet = ['--import', 'data:text/javascript,console.log=console.error'];
  const env = { ...repo.env, PATH: repo.bin, TASKMASTER_SKIP_AUTO_UPDATE: '1' };
  const client = new RawClient([process.execPath, ...quiet, server], { cwd: repo.root, env });

  await client.initialize();
  return client;
}

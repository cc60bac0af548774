import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { runSandboxed } from '../../src/core/sandbox/run.ts';
import { checkApp } from '../../src/core/web-checks/check-app.ts';
import { entry, repository } from './repository.ts';

export const noIsolation = { mode: 'none', reason: 'A test chose it.' };

/** A repository with a linked worktree under it, as a mission has, and ways to run code there. */
export function worktree(t, isolation, files = {}, env = {}) {
  const repo = repository(t, { '.gitignore': '.foundry/\nnode_modules/\n.venv/\ntarget/\n', ...files });
  const workspace = join(repo.root, '.foundry/local/workspace');
  repo.git('worktree', 'add', '-b', 'mission', workspace);

  const sandbox = { isolation, workspace, env: { ...repo.env, ...env } };

  const shell = async (script, { timeout, signal, ...options } = {}) => {
    const chunks = [];
    const run = { onOutput: (chunk) => chunks.push(chunk), timeout, signal };
    const end = await runSandboxed({ ...sandbox, ...options }, ['sh', '-c', script], run);
    return { ...end, output: Buffer.concat(chunks).toString().trim() };
  };
  const check = (checks, request = {}) =>
    checkApp(sandbox, { serve: ['node', 'app.cjs'], foundry: [process.execPath, entry], checks, ...request });

  return { repo, workspace, sandbox, shell, check };
}

/** An HTTP server on loopback that lasts as long as the test. */
export async function listen(t, handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  t.after(() => server.close().closeAllConnections());

  const { port } = server.address();
  return { port, url: `http://127.0.0.1:${port}` };
}

/** The source of an app. A route is HTML, or a status with headers and a body, or `hang` or `crash`. */
export function appWith(routes) {
  return `
    const routes = ${JSON.stringify(routes)};
    require('node:http').createServer((request, response) => {
      const route = routes[request.url] ?? [404, {}, 'Not here'];
      if (route === 'hang') return;
      if (route === 'crash') throw new Error('out of cheese');

      const [status, headers, body] = Array.isArray(route) ? route : [200, { 'content-type': 'text/html' }, route];
      response.writeHead(status, headers).end(body);
    }).listen(process.env.PORT, '127.0.0.1', () => console.log('pid', process.pid));`;
}

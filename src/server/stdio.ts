import type { Project } from '../core/project.ts';
import { RpcChannel } from '../platform/json-rpc.ts';
import { Loop } from './loop.ts';

/** Serves MCP on this process's standard streams, keeping stdout for the protocol alone. */
export function serveStdio(project: Project, stopped: Promise<unknown>): Promise<void> {
  const { stdin, stdout } = process;
  const protocol = { write: stdout.write.bind(stdout), on: stdout.on.bind(stdout) };

  stdout.write = (...args: unknown[]): boolean => Reflect.apply(process.stderr.write, process.stderr, args);

  // One failed callback must not take down the calls and jobs beside it, nor must a closed stderr.
  process.on('uncaughtException', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') console.error(error);
  });

  return new Loop(project, new RpcChannel(stdin, protocol)).serve(stopped);
}

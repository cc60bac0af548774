import { spawn } from 'node:child_process';
import type { Duplex, Readable } from 'node:stream';
import { descendantsOf, sendSignal } from './process-table.ts';
import type { Environment } from './programs.ts';

export interface TreeOptions {
  cwd: string;
  env: Environment;
  /** Stops the program and everything that it started. */
  signal: AbortSignal;
  /** Gets stdout and stderr together, in the order written. */
  onOutput: (chunk: Buffer) => void;
  /** Also stops what the program left running when it ends by itself. */
  leavesNothing?: boolean;
}

/*
 * The wrapper does three things that `spawn` cannot. It gives the program one real pipe for both streams
 * (Node's are sockets, on which `> /dev/stderr` fails). It reports the exit code on descriptor 3, even when
 * a daemon keeps that pipe open, and drains the pipe for as long as the daemon lives. And it kills the group if this process dies without saying goodbye.
 */
const wrapper = `
(trap '' TERM; read -r _ <&3 || kill -KILL 0) >/dev/null 2>&1 &
{ "$@" 2>&1 3>&-; echo $? >&3; } | (trap '' TERM; exec 3>&-; command -p cat || command -p cat >/dev/null)`;

const killAfterMs = 1_500;
const lingerMs = 100;

/** Runs a program in its own session, with no input. Resolves to its exit code, or undefined if stopped. */
export function runTree(argv: readonly string[], options: TreeOptions): Promise<number | undefined> {
  const { cwd, env, signal, onOutput, leavesNothing } = options;
  if (signal.aborted) return Promise.resolve(undefined);

  return new Promise((resolve, reject) => {
    const stdio: ('ignore' | 'pipe')[] = ['ignore', 'pipe', 'ignore', 'pipe'];
    const child = spawn('/bin/sh', ['-c', wrapper, 'sh', ...argv], { cwd, env, stdio, detached: true });
    child.on('error', reject);

    const leader = child.pid;
    if (leader === undefined) return;

    const output = child.stdout as Readable;
    const control = child.stdio[3] as Duplex;
    const stopped = new Set<number>();
    let exitCode: number | undefined;
    let timer: NodeJS.Timeout | undefined;

    const signalAll = (name: NodeJS.Signals): void => {
      for (const pid of descendantsOf(leader)) stopped.add(pid);
      for (const pid of [-leader, ...stopped]) sendSignal(pid, name);
    };

    const finish = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (signal.aborted || leavesNothing) signalAll('SIGKILL');

      output.off('end', onEnd).destroy();
      control.removeAllListeners('data').end('\n');
      child.unref();
      resolve(signal.aborted ? undefined : (exitCode ?? 137));
    };

    const finishWithin = (delayMs: number): void => {
      clearTimeout(timer);
      // The extra turn lets output that is already waiting be read first.
      timer = setTimeout(() => setImmediate(() => output.destroyed || finish()), delayMs);
    };

    const stop = (): void => {
      signalAll('SIGTERM');
      finishWithin(killAfterMs);
    };

    const onEnd = (): void => {
      if (exitCode !== undefined || signal.aborted) finish();
      else timer = setTimeout(() => setImmediate(finish), lingerMs);
    };

    signal.addEventListener('abort', stop);
    output.on('data', onOutput).on('end', onEnd);
    control.on('error', () => {});
    control.on('data', (line: Buffer) => {
      exitCode = Number(line);
      if (output.readableEnded) finish();
      else if (!signal.aborted) finishWithin(lingerMs);
    });
  });
}

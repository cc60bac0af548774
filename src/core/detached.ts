import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import { flagFor } from '../platform/config.ts';
import type { Project } from './project.ts';

export const coordinatorFlag = '--coordinate-mission';
export const supervisorFlag = '--supervise-hardware-job';

/** Foundry processes that this one started for work that must outlive it. */
export class Detached {
  private readonly awaited: Promise<unknown>[] = [];

  constructor(private readonly project: Project) {}

  /** `under` is a command that runs Foundry, which follows it as arguments. */
  start(words: string[], stdio: StdioOptions, under: string[] = []): ChildProcess {
    const { root, env, surroundings } = this.project;
    const [program = '', ...args] = [...under, ...surroundings.command];
    const flags = Object.entries({ ...surroundings.flags, root }).map(
      ([key, value]) => `${flagFor(key)}=${value}`,
    );
    const child = spawn(program, [...args, ...flags, ...words], { cwd: root, env, stdio, detached: true });

    const ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    if (surroundings.isScratch) this.awaited.push(ended);
    else child.unref();
    return child;
  }

  async close(): Promise<void> {
    await Promise.all(this.awaited);
  }
}

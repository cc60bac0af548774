import { type ChildProcess, type StdioOptions, spawn } from 'node:child_process';
import type { Project } from './project.ts';

export const coordinatorFlag = '--coordinate-mission';
export const supervisorFlag = '--supervise-hardware-job';

/** Foundry processes that this one started for work that must outlive it. */
export class Detached {
  private readonly alive = new Map<ChildProcess, { errand?: string; ended: Promise<unknown> }>();

  constructor(private readonly project: Project) {}

  /** `errand` names the work, for `isOn`. */
  start(words: string[], stdio: StdioOptions, errand?: string): ChildProcess {
    const { root, env, surroundings } = this.project;
    const [program = '', ...args] = surroundings.command;
    const child = spawn(program, [...args, '--root', root, ...words], {
      cwd: root,
      env,
      stdio,
      detached: true,
    });

    const ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));
    this.alive.set(child, { errand, ended: ended.then(() => this.alive.delete(child)) });
    if (!surroundings.isScratch) child.unref();
    return child;
  }

  isOn(errand: string): boolean {
    return [...this.alive.values()].some((each) => each.errand === errand);
  }

  async close(): Promise<void> {
    if (this.project.surroundings.isScratch)
      await Promise.all([...this.alive.values()].map(({ ended }) => ended));
  }
}

import { json } from 'node:stream/consumers';
import { coordinatorFlag, supervisorFlag } from '../core/detached.ts';
import type { Project } from '../core/project.ts';
import type { RunPlan } from '../core/recipes/plan.ts';

type DetachedJob = (project: Project, words: string[], signal: AbortSignal) => Promise<void>;

async function supervise(project: Project, _words: string[], signal: AbortSignal): Promise<void> {
  signal.addEventListener('abort', () => project.close());
  const { superviseHardwareJob } = await import('../core/recipes/hardware-job.ts');
  await superviseHardwareJob(project, (await json(process.stdin)) as RunPlan, console.log);
}

async function coordinateMission(project: Project, [id = '']: string[], signal: AbortSignal): Promise<void> {
  const { coordinate } = await import('../core/missions/coordinator.ts');
  await coordinate(project, id, signal);
}

/** What a process that `Detached` started does, by its first word. Help shows none of them. */
export const detachedJobs: ReadonlyMap<string, DetachedJob> = new Map([
  [supervisorFlag, supervise],
  [coordinatorFlag, coordinateMission],
]);

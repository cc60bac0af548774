import { join } from 'node:path';
import { fingerprintOf } from '../../platform/fingerprint.ts';
import { readState, writeState } from '../../platform/local-state.ts';
import { withLock } from '../../platform/lock.ts';
import type { Project } from '../project.ts';

/** A recipe by its full name with its arguments, or a shell command as the only argument. */
export interface Invocation {
  recipe?: string;
  args: string[];
}

/** The last time that an invocation failed in one way. It outlasts its job, since a pass that it voids does too. */
export interface FailedRun {
  /** A digest, because an argument may be a secret. */
  key: string;
  recipe?: string;
  hasArguments: boolean;
  /** The recipes that just said had failed. */
  blamed: string[];
  time: number;
  hasPassedSince?: true;
}

const file = 'failed-runs.json';
const mostKept = 500;

export function keyOf({ recipe, args }: Invocation): string {
  return fingerprintOf([recipe, args]);
}

/** Oldest first. */
export function failedRuns(project: Project): FailedRun[] {
  return readState<{ runs: FailedRun[] }>(project.localPath('runs', file))?.runs ?? [];
}

function change(project: Project, edit: (runs: FailedRun[]) => FailedRun[]): Promise<void> {
  return withLock(project.lockPath('failed-runs'), () => {
    writeState(join(project.localFolder('runs'), file), { runs: edit(failedRuns(project)).slice(-mostKept) });
  });
}

/** `ending` is the end of the run's output. */
export function noteFailure(project: Project, invocation: Invocation, ending: string): Promise<void> {
  const failure: FailedRun = {
    key: keyOf(invocation),
    recipe: invocation.recipe,
    hasArguments: invocation.args.length > 0,
    blamed: [...ending.matchAll(/^error: recipe `(.+?)` failed/gim)].map(([, name = '']) => name),
    time: project.now(),
  };

  const isAlike = ({ key, blamed }: FailedRun): boolean =>
    key === failure.key && `${blamed}` === `${failure.blamed}`;
  return change(project, (runs) => [...runs.filter((run) => !isAlike(run)), failure]);
}

export async function notePass(project: Project, invocation: Invocation): Promise<void> {
  const key = keyOf(invocation);
  const isOvertaken = (run: FailedRun): boolean => run.key === key && !run.hasPassedSince;
  if (!failedRuns(project).some(isOvertaken)) return;

  await change(project, (runs) =>
    runs.map((run) => (isOvertaken(run) ? { ...run, hasPassedSince: true } : run)),
  );
}

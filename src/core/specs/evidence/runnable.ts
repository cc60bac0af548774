import { FoundryError } from '../../../platform/errors.ts';
import { quoted } from '../../../platform/text.ts';
import { unattendedCall } from '../../call.ts';
import type { Danger } from '../../confirmation.ts';
import type { Project } from '../../project.ts';
import type { Justfile } from '../../recipes/justfile.ts';
import { planRun } from '../../recipes/plan.ts';
import { startProgramJob } from '../../recipes/program-job.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { requestFrom } from '../../recipes/request.ts';
import { startPlan } from '../../recipes/run.ts';
import type { Check } from './evidence.ts';

/** A check that a program decides. */
export interface Runnable extends Check {
  danger?: Danger;
  /** Returns the job's id. It asks nobody, so the danger must have been confirmed. */
  start(): Promise<string> | string;
}

function startCommand(project: Project, command: string): string {
  const { env, settings } = project;
  const argv = ['/bin/sh', '-c', command];
  return startProgramJob(project, { command, argv, env, timeout: settings.jobs.timeout, isTestRun: true });
}

function planOf(project: Project, justfile: Justfile, check: string): ReturnType<typeof planRun> {
  try {
    return planRun(project, justfile, requestFrom(check));
  } catch (error) {
    if (!(error instanceof FoundryError) || error.code !== 'NOT_FOUND') throw error;

    const remediation = `${error.remediation} Add the recipe, or correct the checks with task update.`;
    throw new FoundryError(
      error.code,
      `The check ${quoted(check)} cannot run. ${error.message}`,
      remediation,
      error.details,
    );
  }
}

export async function runnable(project: Project, { kind, check }: Check): Promise<Runnable> {
  if (kind === 'command') {
    const danger = { command: check, reason: 'it is a shell command from a spec file' };
    return { kind, check, danger, start: () => startCommand(project, check) };
  }

  const plan = planOf(project, await project.use(Recipes).load(), check);
  const danger = plan.verdict && { command: plan.command, reason: plan.verdict.reason };
  return { kind, check, danger, start: () => startPlan(project, unattendedCall(), plan, true) };
}

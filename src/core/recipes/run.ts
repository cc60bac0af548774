import { isDeepStrictEqual } from 'node:util';
import { FoundryError } from '../../platform/errors.ts';
import type { Call } from '../call.ts';
import { requireConfirmation } from '../confirmation.ts';
import { Jobs } from '../jobs/jobs.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Project } from '../project.ts';
import { startHardwareJob } from './hardware-job.ts';
import { planRun, type RecipeRequest, type RunPlan } from './plan.ts';
import { startRecipeJob } from './program-job.ts';
import { Recipes } from './recipes.ts';

/** Passes a plan through the gate and starts it. Returns the job's id. */
export async function startPlan(
  project: Project,
  call: Call,
  plan: RunPlan,
  confirm?: boolean,
): Promise<string> {
  const { command, verdict } = plan;
  if (verdict) await requireConfirmation(project, call, { command, reason: verdict.reason }, confirm);

  // just reads the justfile again, and it may have changed while a person was asked or earlier work ran.
  const current = planRun(project, await project.use(Recipes).load(), plan.request);
  if (current.command !== command || !isDeepStrictEqual(current.verdict, verdict)) {
    throw new FoundryError(
      'CONFLICT',
      `The justfile changed before \`${command}\` could start. It was not run.`,
      'Call again.',
    );
  }

  call.signal.throwIfAborted();
  return verdict?.hardware ? startHardwareJob(project, current) : startRecipeJob(project, current);
}

/** Runs a recipe and waits for as long as the call can, so the job returned may still be running. */
export async function runRecipe(
  project: Project,
  call: Call,
  request: RecipeRequest,
  confirm?: boolean,
): Promise<JobRecord> {
  const plan = planRun(project, await project.use(Recipes).load(), request);
  return project.use(Jobs).attend(await startPlan(project, call, plan, confirm), call);
}

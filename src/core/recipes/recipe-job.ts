import { runTree } from '../../platform/process-tree.ts';
import { conclude } from '../diagnostics/conclude.ts';
import { OutputParser } from '../diagnostics/parser.ts';
import { Jobs } from '../jobs/jobs.ts';
import type { JobRecord, JobStore } from '../jobs/store.ts';
import type { Project } from '../project.ts';
import { justEnvironment } from './just.ts';
import type { RunPlan } from './plan.ts';
import { recipeEnd } from './recipe-end.ts';

/**
 * Runs a plan as a job of this process, and returns the job's id. The gate is the caller's business.
 * `afterExit` is called before anyone can see that the job has ended.
 */
export function startRecipeJob(project: Project, plan: RunPlan, afterExit?: () => void): string {
  const { recipe, just, argv, command, timeout, verdict, secrets } = plan;
  const env = {
    ...justEnvironment(project.env, just),
    JUST_YES: verdict?.prompts === 'nested' ? 'true' : undefined,
  };

  const jobs = project.use(Jobs);

  return jobs.start({ command, recipe, timeout, secrets }, async (log, signal, { command: shown }) => {
    const parser = new OutputParser(project.root);
    log.onMasked = (bytes) => parser.write(bytes);

    const onOutput = (chunk: Buffer): void => log.write(chunk);
    const [exitCode, previous] = await Promise.all([
      runTree([just, ...argv], { cwd: project.root, env, signal, onOutput }),
      // Looked up while the recipe runs, so that it costs the caller nothing.
      previousRun(jobs.store, shown),
    ]);
    afterExit?.();

    log.flush();
    return recipeEnd(plan, exitCode, await conclude(parser, project, plan.folders), previous);
  });
}

/** The last run of `command` that reached its end. An unreadable record must not fail the new run. */
function previousRun(store: JobStore, command: string): JobRecord | undefined {
  try {
    return store.latest((job) => job.command === command && ['passed', 'failed'].includes(job.status));
  } catch {
    return undefined;
  }
}

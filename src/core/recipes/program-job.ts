import { setTimeout as sleep } from 'node:timers/promises';
import { toFoundryError } from '../../platform/errors.ts';
import { runTree } from '../../platform/process-tree.ts';
import type { Environment } from '../../platform/programs.ts';
import { conclude } from '../diagnostics/conclude.ts';
import { OutputParser } from '../diagnostics/parser.ts';
import { type JobDescription, Jobs } from '../jobs/jobs.ts';
import { logTail } from '../jobs/log-reader.ts';
import type { JobEnd, JobRecord, JobStore } from '../jobs/store.ts';
import type { Project } from '../project.ts';
import { noteFailure, notePass } from './failed-runs.ts';
import { justEnvironment } from './just.ts';
import type { RunPlan } from './plan.ts';
import { recipeEnd } from './recipe-end.ts';

export interface Program extends JobDescription, Pick<RunPlan, 'isTestRun'> {
  argv: string[];
  env: Environment;
  folders?: string[];
  request?: RunPlan['request'];
}

const recallWithinMs = 2_000;

/**
 * Runs a program as a job of this process, with a digest, and returns the job's id. The gate is the caller's
 * business. `afterExit` is called before anyone can see that the job has ended.
 */
export function startProgramJob(project: Project, program: Program, afterExit?: () => void): string {
  const { argv, env, folders } = program;
  const jobs = project.use(Jobs);

  return jobs.start(program, async (log, signal, { command, job_id }) => {
    const parser = new OutputParser(project.root);
    log.onMasked = (bytes) => parser.write(bytes);

    const onOutput = (chunk: Buffer): void => log.write(chunk);
    const [exitCode, previous] = await Promise.all([
      runTree(argv, { cwd: project.root, env, signal, onOutput }),
      // Looked up while the program runs, so that it costs the caller nothing.
      previousRun(jobs.store, command),
    ]);
    afterExit?.();
    log.flush();

    const end = recipeEnd(program, exitCode, await conclude(parser, project, folders), previous);
    await noteEnd(project, program, signal.aborted && exitCode === undefined ? signal.reason : end, job_id);
    return { ...end, remembered: await earlierFix(project, end) };
  });
}

export function startRecipeJob(project: Project, plan: RunPlan, afterExit?: () => void): string {
  const { just, argv, verdict } = plan;
  const JUST_YES = verdict?.prompts === 'nested' ? 'true' : undefined;
  const env = { ...justEnvironment(project.env, just), JUST_YES };

  return startProgramJob(project, { ...plan, argv: [just, ...argv], env }, afterExit);
}

/** The last run of `command` that reached its end. An unreadable record must not fail the new run. */
function previousRun(store: JobStore, command: string): JobRecord | undefined {
  try {
    return store.latest((job) => job.command === command && ['passed', 'failed'].includes(job.status));
  } catch {
    return undefined;
  }
}

/** Tells checks how a run ended. The job's own result stands even if that cannot be written. */
async function noteEnd(project: Project, program: Program, { status }: JobEnd, id: string): Promise<void> {
  const { recipe, request, command } = program;
  const invocation = recipe ? { recipe, args: request?.args ?? [] } : { args: [command] };

  try {
    if (status === 'passed') await notePass(project, invocation);
    else if (status === 'failed' || status === 'timeout')
      await noteFailure(project, invocation, logTail(project.use(Jobs).store.path(id, 'log'), 1_000).text);
  } catch (error) {
    console.error(toFoundryError(error).prose);
  }
}

/** What memory says of a failure. It is only a hint, so a job does not fail or wait long for it. */
async function earlierFix(project: Project, { status, digest }: JobEnd): Promise<string | undefined> {
  const signature = status === 'failed' && digest?.signature;
  if (!signature) return undefined;

  const recalled = import('../memory/unasked/fixes.ts').then(({ recallFix }) =>
    recallFix(project, signature),
  );
  return Promise.race([recalled.catch(() => undefined), sleep(recallWithinMs, undefined, { ref: false })]);
}

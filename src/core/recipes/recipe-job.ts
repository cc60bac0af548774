import { resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { readText } from '../../platform/files.ts';
import { runTree } from '../../platform/process-tree.ts';
import type { Environment } from '../../platform/programs.ts';
import { secretsIn } from '../../platform/secrets.ts';
import { Jobs } from '../jobs/jobs.ts';
import type { Project } from '../project.ts';
import { justEnvironment } from './just.ts';
import type { RunPlan } from './plan.ts';

/**
 * Runs a plan as a job of this process, and returns the job's id. The gate is the caller's business.
 * `afterExit` is called before anyone can see that the job has ended.
 */
export function startRecipeJob(project: Project, plan: RunPlan, afterExit?: () => void): string {
  const { recipe, just, argv, command, timeout, verdict, dotenvFiles } = plan;
  const env = {
    ...justEnvironment(project.env, just),
    JUST_YES: verdict?.prompts === 'nested' ? 'true' : undefined,
  };
  const secrets = dotenvFiles.flatMap((file) =>
    secretsIn(parseEnv(readText(resolve(project.root, file)) ?? '') as Environment),
  );

  return project.use(Jobs).start({ command, recipe, timeout, secrets }, async (log, signal) => {
    const onOutput = (chunk: Buffer): void => log.write(chunk);
    const exit_code = await runTree([just, ...argv], { cwd: project.root, env, signal, onOutput });
    afterExit?.();
    return { status: exit_code === 0 ? 'passed' : 'failed', exit_code };
  });
}

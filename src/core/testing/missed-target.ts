import { FoundryError } from '../../platform/errors.ts';
import { clip, listSome, quoted } from '../../platform/text.ts';
import { ranNoTests } from '../diagnostics/digest.ts';
import { JobFailure } from '../jobs/report.ts';
import type { Project } from '../project.ts';
import { discoverTests } from './discover.ts';

/** When a target selects nothing, the fault is the target's, and the job's output does not explain it. */
export async function explainMissedTarget(
  project: Project,
  error: unknown,
  target: string,
  signal: AbortSignal,
): Promise<unknown> {
  if (!(error instanceof JobFailure)) return error;

  const { status, cause, tests, command, job_id } = error.report;
  if (status !== 'failed' || cause || !ranNoTests(tests)) return error;

  const found = await discoverTests(project, target, signal);
  const files = found.map(({ file }) => file).filter((file) => file !== target);
  const advice =
    files.length > 0
      ? `The runner may know it only by its file, so try that as the target: ${listSome(files, 3)}.`
      : 'Find its name with test(action="discover"), or leave the target out.';

  return new FoundryError(
    error.code,
    `\`${clip(command, 200)}\` ran no tests for the target ${quoted(target)}.`,
    `${advice} Whole output: job(action="log", job_id="${job_id}").`,
    error.details,
  );
}

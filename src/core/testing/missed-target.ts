import { FoundryError } from '../../platform/errors.ts';
import { clip, listSome, mentions, quoted } from '../../platform/text.ts';
import { ranNoTests } from '../diagnostics/digest.ts';
import { JobFailure } from '../jobs/report.ts';
import type { Project } from '../project.ts';
import { noFileFor } from '../recipes/recipe-end.ts';
import { discoverTests, type TestFile } from './discover.ts';

/** Python's runners take a test by its file and name together. */
function targetsIn({ file, tests }: TestFile, words: string): string[] {
  const isNamed = file.endsWith('.py') && !mentions(file, words);
  return isNamed ? tests.map(({ name }) => `${file}::${name}`) : [file];
}

/** When a target selects nothing, the fault is the target's, and the job's output does not explain it. */
export async function explainMissedTarget(
  project: Project,
  error: unknown,
  target: string,
  signal: AbortSignal,
): Promise<unknown> {
  if (!(error instanceof JobFailure)) return error;

  const { status, cause, tests, problem, command, job_id } = error.report;
  if (status !== 'failed' || cause || !(ranNoTests(tests) || problem?.startsWith(noFileFor))) return error;

  // A failure names its test `Class.test`, and a listing `Class::test`.
  const words = target.replaceAll('.', ' ');
  const found = await discoverTests(project, words, signal);
  const targets = found.flatMap((each) =>
    targetsIn(each, words).map((one) => (one === target ? each.file : one)),
  );
  const files = targets.filter((each) => each !== target).sort((a, b) => a.length - b.length);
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

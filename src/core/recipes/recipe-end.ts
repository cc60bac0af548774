import { type EarlierRun, withChanges } from '../diagnostics/changes.ts';
import { causesOf, type Digest, ranNoTests } from '../diagnostics/digest.ts';
import type { JobEnd } from '../jobs/store.ts';
import type { RunPlan } from './plan.ts';

/** Whether a run passed. Every recipe's job is judged here, so a caller needs only its status. */
export function recipeEnd(
  { isTestRun }: Pick<RunPlan, 'isTestRun'>,
  exit_code: number | undefined,
  found: Digest,
  previous: EarlierRun | undefined,
): JobEnd {
  const isEmpty = isTestRun && ranNoTests(found.tests) && exit_code !== undefined;
  const status = exit_code === undefined ? 'cancelled' : exit_code === 0 && !isEmpty ? 'passed' : 'failed';
  const digest = withChanges({ status, digest: found }, previous);

  if (status !== 'passed') {
    const isWhy = isEmpty && (exit_code === 0 || causesOf(digest).length === 0);
    return { status, exit_code, problem: isWhy ? 'its runner ran no tests' : undefined, digest };
  }
  return {
    status,
    exit_code,
    digest: { ...digest, excerpts: undefined, ending: undefined, signature: undefined },
  };
}

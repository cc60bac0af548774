import { quoted } from '../../platform/text.ts';
import { type EarlierRun, withChanges } from '../diagnostics/changes.ts';
import { causesOf, type Digest, ranNoTests } from '../diagnostics/digest.ts';
import type { JobEnd } from '../jobs/store.ts';
import type { RunPlan } from './plan.ts';

export const noFileFor = 'its runner found no test file for';

/** Only the caller's arguments count: a project's own script may well hold a pattern that matches nothing yet. */
function missedArgument(argv: string[], { unmatched = [] }: Digest): string | undefined {
  const args = argv.includes('--one') ? argv.slice(argv.indexOf('--one') + 2) : [];

  // The recipe may have split an argument at its spaces, or put it between a folder and an extension.
  const isIn = (path: string, word: string): boolean => `/${path}.`.includes(`/${word}.`);
  return args.find((arg) =>
    [arg, ...arg.split(' ')].some((word) => word && unmatched.some((path) => isIn(path, word))),
  );
}

function whyEmpty(argv: string[], digest: Digest): string | undefined {
  if (ranNoTests(digest.tests)) return 'its runner ran no tests';

  const missed = missedArgument(argv, digest);
  return missed && `${noFileFor} ${quoted(missed)}`;
}

/** Whether a run passed. Every recipe's job is judged here, so a caller needs only its status. */
export function recipeEnd(
  { isTestRun, argv }: Pick<RunPlan, 'isTestRun' | 'argv'>,
  exit_code: number | undefined,
  found: Digest,
  previous: EarlierRun | undefined,
): JobEnd {
  const empty = isTestRun && exit_code !== undefined ? whyEmpty(argv, found) : undefined;
  const status = exit_code === undefined ? 'cancelled' : exit_code === 0 && !empty ? 'passed' : 'failed';
  const digest = withChanges({ status, digest: found }, previous);

  if (status !== 'passed') {
    const isWhy = exit_code === 0 || causesOf(digest).length === 0;
    return { status, exit_code, problem: isWhy ? empty : undefined, digest };
  }
  return {
    status,
    exit_code,
    digest: { ...digest, excerpts: undefined, ending: undefined, signature: undefined },
  };
}

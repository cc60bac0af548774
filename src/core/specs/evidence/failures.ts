import type { Project } from '../../project.ts';
import { type FailedRun, failedRuns, type Invocation, keyOf } from '../../recipes/failed-runs.ts';
import { type Justfile, lastPart, type Recipe } from '../../recipes/justfile.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { requestFrom } from '../../recipes/request.ts';
import { describeCheck } from './checks.ts';
import { type Check, type Evidence, isRun, recipeLine } from './evidence.ts';

/*
 * A tree's hash cannot show a flaky test, or a change to the environment or to an ignored file. A failed run
 * can. Which files it failed on is not known, so it casts doubt on every earlier pass, at the cost of a rerun.
 */

export interface Failures {
  /** Whether the check, or a part of it, has failed since this pass. */
  castDoubtOn(pass: Evidence): boolean;
  /** Whether the check's own last run failed, and came after `evidence`. */
  endedWith(check: Check, evidence?: Evidence): boolean;
}

/** When a check last failed, or 0. */
interface Times {
  inPart: number;
  /** Also 0 if it has passed since. */
  itself: number;
}

function recipesOf(justfile: Justfile | undefined, name = ''): Recipe[] {
  const [recipe] = (name && justfile?.candidates(name)) || [];
  return (recipe && justfile?.withDependencies(recipe)) ?? [];
}

/** The dependencies in which a run stopped. just names a module's recipe without its module. */
function culpritsOf(justfile: Justfile | undefined, { recipe = '', blamed }: FailedRun): Recipe[] {
  const names = blamed.map(lastPart).filter((name) => name !== lastPart(recipe));
  return names.length > 0
    ? recipesOf(justfile, recipe).filter(({ name }) => names.includes(lastPart(name)))
    : [];
}

function timesOf(
  justfile: Justfile | undefined,
  runs: [FailedRun, Recipe[]][],
  { kind, check }: Check,
): Times {
  const request = requestFrom(recipeLine(check));
  const [own, ...dependencies] = kind === 'recipe' ? recipesOf(justfile, request.recipe) : [];
  const invocation: Invocation = own ? { recipe: own.name, args: request.args } : { args: [check] };
  const key = keyOf(invocation);

  // With other arguments a recipe may do other work, such as building another app.
  const isPart = ([run, culprits]: [FailedRun, Recipe[]]): boolean =>
    run.key === key ||
    (own !== undefined && run.recipe === own.name && !(run.hasArguments && request.args.length > 0)) ||
    dependencies.some(({ name }) => name === run.recipe) ||
    culprits.some((each) => each === own || (each.parameters.length === 0 && dependencies.includes(each)));

  const [itself] = runs.findLast(([run]) => run.key === key) ?? [];
  return {
    inPart: runs.findLast(isPart)?.[0].time ?? 0,
    itself: itself && !itself.hasPassedSince ? itself.time : 0,
  };
}

export async function failuresIn(project: Project): Promise<Failures> {
  const failed = failedRuns(project);
  const load = (): Promise<Justfile> => project.use(Recipes).load();

  // A project whose justfile cannot be read can still have commands as checks.
  const justfile = failed.some(({ recipe }) => recipe) ? await load().catch(() => undefined) : undefined;
  const runs = failed.map((run): [FailedRun, Recipe[]] => [run, culpritsOf(justfile, run)]);
  const known = new Map<string, Times>();

  const isLater = (which: keyof Times, check: Check, evidence?: Evidence): boolean => {
    if (runs.length === 0 || !isRun(check)) return false;

    const name = describeCheck(check);
    const times = known.get(name) ?? timesOf(justfile, runs, check);
    known.set(name, times);
    return times[which] > (evidence ? Date.parse(evidence.time) : 0);
  };

  return {
    castDoubtOn: (pass) => isLater('inPart', pass, pass),
    endedWith: (check, evidence) => isLater('itself', check, evidence),
  };
}

import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isRepository } from '../../../platform/git.ts';
import { readState, writeState } from '../../../platform/local-state.ts';
import { withLock } from '../../../platform/lock.ts';
import type { Project } from '../../project.ts';
import { type Justfile, lastPart } from '../../recipes/justfile.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { requestFrom } from '../../recipes/request.ts';
import { SpecStore } from '../store.ts';
import { type Check, type Evidence, recipeLine } from './evidence.ts';
import { type WorkingTree, workingTree } from './working-tree.ts';

/*
 * A tree's hash cannot show a flaky test, or a change to the environment or to an ignored file. A run that
 * fails on the same tree can, so every failed run is noted here, whichever tool asked for it.
 */

export interface FailedRun {
  command: string;
  recipe?: string;
  args?: string[];
  hasFailedTests: boolean;
  /** The end of its output. */
  ending: string;
}

interface Failure {
  tree: string;
  time: number;
  /** What it speaks against, as digests, because an argument may be a secret. */
  keys: string[];
}

/** Whether the check has failed on the tree, or, given a pass on that tree, whether it has failed since. */
export type FailureTest = (check: Check, pass?: Evidence) => boolean;

const mostFailures = 500;
const file = 'failures.json';

function keyOf(kind: Check['kind'], ...words: string[]): string {
  return createHash('sha256')
    .update([kind, ...words].join(' '))
    .digest('hex')
    .slice(0, 16);
}

function stored(project: Project): Failure[] {
  return readState<{ failures: Failure[] }>(project.localPath('checks', file))?.failures ?? [];
}

/** Besides the run itself: its recipe as a whole if some of its tests failed, and the dependency that just blames. */
function keysOfRun(
  justfile: Justfile,
  name: string,
  { args = [], hasFailedTests, ending }: FailedRun,
): string[] {
  const blamed = [...ending.matchAll(/^error: recipe `(.+?)` failed/gim)].map(([, each = '']) =>
    lastPart(each),
  );
  const culprits = justfile
    .candidates(name)
    .flatMap((recipe) => justfile.withDependencies(recipe).slice(1))
    .filter((recipe) => blamed.includes(lastPart(recipe.name)) && lastPart(recipe.name) !== lastPart(name));

  const wholes = [...(hasFailedTests ? [name] : []), ...culprits.map((recipe) => recipe.name)];
  return [keyOf('recipe', name, ...args), ...wholes.map((each) => keyOf('recipe', each))];
}

/** A check fails with any recipe that it depends on. */
function keysOfCheck(justfile: Justfile | undefined, { kind, check }: Check): string[] {
  if (kind !== 'recipe') return [keyOf(kind, check)];

  const { recipe, args } = requestFrom(recipeLine(check));
  const recipes = justfile?.candidates(recipe).flatMap((each) => justfile.withDependencies(each)) ?? [];
  return recipes.map(({ name }, index) => keyOf(kind, name, ...(index === 0 ? args : [])));
}

function hasChecks(project: Project): boolean {
  return existsSync(project.localPath('checks')) || project.use(SpecStore).files(['active']).length > 0;
}

export async function noteFailure(project: Project, run: FailedRun): Promise<void> {
  if (!isRepository(project) || !hasChecks(project)) return;

  const time = project.now();
  const tree = (await workingTree(project)).hash;
  const keys = run.recipe
    ? keysOfRun(await project.use(Recipes).load(), run.recipe, run)
    : [keyOf('command', run.command)];

  await withLock(project.lockPath('check-failures'), () => {
    const failures = [...stored(project), { tree, time, keys }].slice(-mostFailures);
    writeState(join(project.localFolder('checks'), file), { failures });
  });
}

export async function failuresOn(project: Project, tree: WorkingTree): Promise<FailureTest> {
  const failures = stored(project).filter((failure) => failure.tree === tree.hash);
  if (failures.length === 0) return () => false;

  const times = new Map(failures.flatMap(({ keys, time }) => keys.map((key) => [key, time])));
  // A project without a readable justfile can still have commands as checks.
  const justfile = await project
    .use(Recipes)
    .load()
    .catch(() => undefined);

  return (check, pass) => {
    const since = pass ? Date.parse(pass.time) : 0;
    return keysOfCheck(justfile, check).some((key) => (times.get(key) ?? 0) > since);
  };
}

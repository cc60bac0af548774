import { groupBy } from '../../platform/collections.ts';
import { foldName } from '../../platform/nearest.ts';
import type { Justfile, Recipe } from './justfile.ts';
import { isRequired } from './parameters.ts';

/** Equal for `test-unit`, `test_unit` and `test::unit`. */
function plainName(name: string): string {
  return foldName(name.replaceAll('::', ''));
}

/** The recipes that have one of `names`, however they separate its words, in the order of `names`. */
export function recipesNamed(justfile: Justfile, names: string[]): Recipe[] {
  const byName = groupBy(justfile.publicRecipes, ({ name }) => plainName(name));
  return names.flatMap((name) => byName.get(plainName(name)) ?? []);
}

export function needsNoArguments({ parameters }: Recipe): boolean {
  return !parameters.some(isRequired);
}

import { FoundryError } from '../../platform/errors.ts';
import type { Parameter } from '../recipes/dump.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import { isOption, isRequired, optionWords, usageOf } from '../recipes/parameters.ts';
import { nameFilter } from './name-filter.ts';

const placeholder = '{target}';
const selecting =
  /target|filter|pattern|match|grep|only|path|file|dir|name|test|suite|spec|case|package|pkg|crate/i;

/** `test mode="debug"` has a parameter, but it is not for choosing tests. */
function parameterForTarget(open: Parameter[]): Parameter | undefined {
  const positional = open.filter((parameter) => !isOption(parameter));
  const isFree = (each: Parameter): boolean =>
    each.kind !== 'singular' || isRequired(each) || each.default === '';
  return open.find(({ name, flag }) => selecting.test(name) && !flag) ?? positional.find(isFree);
}

export function withoutTarget(fixed: string[]): string[] {
  return fixed.filter((word) => !word.includes(placeholder));
}

/** A recipe's arguments, with the target where `{target}` stands or else where the recipe takes one. */
export function withTarget(
  root: string,
  justfile: Justfile,
  recipe: Recipe,
  fixed: string[],
  target: string | undefined,
): string[] {
  if (target === undefined) return withoutTarget(fixed);
  if (fixed.some((word) => word.includes(placeholder))) {
    return fixed.map((word) => word.replaceAll(placeholder, () => target));
  }

  const positional = recipe.parameters.filter((parameter) => !isOption(parameter));
  const unfilled = positional.filter(({ kind }, index) => index >= fixed.length || kind !== 'singular');
  const parameter = parameterForTarget([...unfilled, ...recipe.parameters.filter(isOption)]);

  if (parameter && isOption(parameter)) return [...fixed, ...optionWords(parameter, target)];

  const filter = parameter?.kind === 'singular' ? undefined : nameFilter(root, justfile, recipe, target);
  const words = filter && !fixed.includes(filter[0] ?? '') ? filter : [target];

  // Parameters before it keep their defaults, which must then be spelt out.
  const defaults = parameter && unfilled.slice(0, unfilled.indexOf(parameter)).map((each) => each.default);
  if (defaults?.every((value) => typeof value === 'string')) return [...fixed, ...defaults, ...words];

  throw new FoundryError(
    'VALIDATION_ERROR',
    `${recipe.name} has no parameter for a target. Its usage is: ${usageOf(recipe)}`,
    'Leave the target out, give the recipe a parameter such as *args, or place {target} in its [test] setting.',
  );
}

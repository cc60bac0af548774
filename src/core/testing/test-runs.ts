import type { Justfile, Recipe } from '../recipes/justfile.ts';
import type { RecipeRequest } from '../recipes/plan.ts';
import { requestFrom } from '../recipes/request.ts';
import type { Settings } from '../settings.ts';
import { presets } from './settings.ts';

const testWord =
  /^(?:test\w*|(?:c|doc|g|nex|py|re|run|self|unit|vi)tests?|jest|mocha|r?specs?|unit|integration|smoke|e2e)\d*$/;
const checkWord = /^(?:checks?|ci|cov|coverage|gates?|qa|quality|validate|verify)$/;

/** Such a recipe may call a test runner in passing, as `cargo bench` does. */
const choreWord = /^(?:bench|benchmarks?|build|docs?|flash|install|setup)$/;

function hasWord(name: string, wanted: RegExp): boolean {
  return name.split(/[-_: ]+|(?<=[a-z])(?=[A-Z])/).some((word) => wanted.test(word.toLowerCase()));
}

/** Whether its name, a group or the settings say that it tests or checks. */
function isKnownToCheck({ name, aliases, groups }: Recipe, { test, quality }: Settings): boolean {
  const roles = [...presets.map((preset) => test[preset]), quality.recipe, ...(quality.gates ?? [])];
  const isInRole = roles.some((role) => role && [name, ...aliases].includes(requestFrom(role).recipe));
  return isInRole || [name, ...groups].some((each) => hasWord(each, testWord) || hasWord(each, checkWord));
}

/** Whether the run must fail if a test runner in it reports that no test ran. */
export function needsTests(
  justfile: Justfile,
  settings: Settings,
  recipe: Recipe,
  request: RecipeRequest,
): boolean {
  const mayBeEmpty = ({ name }: Recipe): boolean => settings.test.may_be_empty.includes(name);
  if (mayBeEmpty(recipe)) return false;
  if (request.isTestRun || hasWord(recipe.name, testWord)) return true;
  if (hasWord(recipe.name, choreWord)) return false;
  if (!request.isAdHoc) return true;

  return justfile
    .withDependencies(recipe)
    .some((each) => !mayBeEmpty(each) && isKnownToCheck(each, settings));
}

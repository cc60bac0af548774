import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { bodyText } from '../recipes/dump.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import type { RecipeRequest } from '../recipes/plan.ts';
import { requestFrom } from '../recipes/request.ts';
import { needsNoArguments, recipesNamed } from '../recipes/roles.ts';
import type { Settings } from '../settings.ts';
import { type Preset, presets } from './settings.ts';
import { withoutTarget, withTarget } from './target.ts';

export interface TestRequest {
  preset?: Preset;
  target?: string;
  /** In seconds. */
  timeout?: number;
}

/** What `just test` runs, which may be an alias or the default of a module. */
function plainTest(justfile: Justfile): Recipe[] {
  const listsOnly = (recipe: Recipe): boolean => /--list|--choose/.test(bodyText(recipe));
  return ['test', 'tests']
    .flatMap((name) => justfile.candidates(name))
    .filter((recipe) => !listsOnly(recipe));
}

function conventional(justfile: Justfile, preset: Preset): Recipe[] {
  const words = { quick: ['quick', 'fast'], full: ['full', 'all'] }[preset as string] ?? [preset];
  const names = words.flatMap((word) => [`test-${word}`, `tests-${word}`, `${word}-test`, `${word}-tests`]);

  if (preset === 'full') return [...recipesNamed(justfile, names), ...plainTest(justfile)];
  return recipesNamed(justfile, preset === 'quick' ? names : [...names, preset]);
}

/** A preset's recipe and fixed arguments in one line: those of the settings, else a recipe with a usual name. */
function lineOf(justfile: Justfile, settings: Settings, preset: Preset): string | undefined {
  return settings.test[preset]?.trim() || conventional(justfile, preset)[0]?.name;
}

/** It is the full preset, but the everyday `test` recipe is preferred to a longer `test-all`. */
function everydayLine(justfile: Justfile, settings: Settings): string | undefined {
  return settings.test.full?.trim() || (plainTest(justfile)[0]?.name ?? lineOf(justfile, settings, 'full'));
}

/** The project's tests, as `test run` runs them when given nothing. Undefined if it has none that run so. */
export function everydayTest(justfile: Justfile, settings: Settings): RecipeRequest | undefined {
  const line = everydayLine(justfile, settings);
  if (!line) return undefined;

  // A recipe that the settings name is kept even if it is missing or lacks an argument, so that its run says so.
  const { recipe, args } = requestFrom(line);
  const canRun = settings.test.full || needsNoArguments(justfile.named(recipe));
  return canRun ? { recipe, args: withoutTarget(args), isTestRun: true } : undefined;
}

function noRecipe(justfile: Justfile, settings: Settings, preset: Preset): FoundryError {
  const available = presets.flatMap((each) => {
    const line = lineOf(justfile, settings, each);
    return line ? `${each} (${requestFrom(line).recipe})` : [];
  });
  const there =
    available.length > 0 ? `The presets that have one: ${available.join(', ')}.` : 'No preset has one.';
  const usualName = preset === 'full' ? 'test' : `test-${preset}`;

  return new FoundryError(
    'NOT_FOUND',
    `The ${preset} preset has no recipe. ${there}`,
    `Add a recipe named ${usualName}, or name yours in foundry-mcp.toml: [test] ${preset} = "RECIPE".`,
  );
}

export function testRequest(
  { root, settings }: Project,
  justfile: Justfile,
  request: TestRequest,
): RecipeRequest {
  const { preset = 'full', target, timeout = settings.test.timeouts[preset] } = request;
  const line = request.preset ? lineOf(justfile, settings, preset) : everydayLine(justfile, settings);
  if (!line) throw noRecipe(justfile, settings, preset);

  const { recipe: name, args } = requestFrom(line);
  const recipe = justfile.named(name);
  return {
    recipe: recipe.name,
    args: withTarget(root, justfile, recipe, args, target),
    timeout,
    isTestRun: true,
  };
}

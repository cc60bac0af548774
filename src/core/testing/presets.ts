import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import type { RecipeRequest } from '../recipes/plan.ts';
import { recipesNamed } from '../recipes/roles.ts';
import type { Settings } from '../settings.ts';
import { type Preset, presets } from './settings.ts';
import { withTarget } from './target.ts';

export interface TestRequest {
  preset?: Preset;
  target?: string;
  /** In seconds. */
  timeout?: number;
}

/** What `just test` runs, which may be an alias or the default of a module. */
function plainTest(justfile: Justfile): Recipe[] {
  const listsOnly = ({ body }: Recipe): boolean => /--list|--choose/.test(JSON.stringify(body));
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

/** A preset's recipe and fixed arguments: those of the settings, else a recipe with a usual name. */
function wordsOf(justfile: Justfile, settings: Settings, preset: Preset): string[] {
  const chosen = settings.test[preset]?.trim();
  if (chosen) return chosen.split(/\s+/);
  return conventional(justfile, preset)
    .slice(0, 1)
    .map(({ name }) => name);
}

function noRecipe(justfile: Justfile, settings: Settings, preset: Preset): FoundryError {
  const available = presets.flatMap((each) => {
    const [recipe] = wordsOf(justfile, settings, each);
    return recipe ? `${each} (${recipe})` : [];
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

/** With no preset, it is the full one, but the everyday `test` recipe is preferred to a longer `test-all`. */
export function testRequest(
  { root, settings }: Project,
  justfile: Justfile,
  request: TestRequest,
): RecipeRequest {
  const { preset = 'full', target, timeout = settings.test.timeouts[preset] } = request;
  const [everyday] = request.preset || settings.test.full ? [] : plainTest(justfile);

  const [name, ...fixed] = everyday ? [everyday.name] : wordsOf(justfile, settings, preset);
  if (!name) throw noRecipe(justfile, settings, preset);

  const recipe = justfile.named(name);
  return { recipe: recipe.name, args: withTarget(root, recipe, fixed, target), timeout, isTestRun: true };
}

import { FoundryError } from '../../platform/errors.ts';
import { foldName, suggest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import type { Settings } from '../settings.ts';
import { everydayTest } from '../testing/presets.ts';
import { type Justfile, lastPart, type Recipe } from './justfile.ts';
import type { RecipeRequest } from './plan.ts';
import { needsNoArguments, recipesNamed } from './roles.ts';

/** Recipes that check without changing anything, in the order that fails soonest. `fmt` is not one. */
const usualChecks = `fmt-check format-check check-fmt check-format lint clippy
  typecheck check-types types check audit`.split(/\s+/);

const declaringPrefix = /^(?:(?:quality|gates?)(?:::|[-_]))+/i;

function isDeclaredGate({ name, groups }: Recipe): boolean {
  const isDeclared = declaringPrefix.test(name) || groups.some((group) => /^(quality|gates?)$/i.test(group));
  return isDeclared && !/^(default|all|list|help|run|fix|fmt|format)$|[-_]fix$/.test(lastPart(name));
}

function gateRunner(justfile: Justfile, { quality }: Settings): Recipe | undefined {
  if (quality.recipe) return justfile.named(quality.recipe);

  const names = ['quality::gate::run', 'quality::gate', 'gate::run', 'gates::run', 'gate'];
  return recipesNamed(justfile, names).find(({ parameters }) => parameters.length > 0);
}

/** The quality gates by name. */
export function qualityGates(justfile: Justfile, settings: Settings): Map<string, RecipeRequest> {
  const runner = gateRunner(justfile, settings);
  const listed = settings.quality.gates?.map((gate): [string, RecipeRequest] => {
    const viaRunner = runner && (settings.quality.recipe || justfile.candidates(gate).length === 0);
    return [gate, viaRunner ? { recipe: runner.name, args: [gate] } : { recipe: gate }];
  });
  if (listed) return new Map(listed);

  const tests = everydayTest(justfile, settings);
  const gates = new Map<string, RecipeRequest>();
  const added = new Set(tests?.args?.length ? [] : [tests?.recipe]);

  const add = (recipes: Recipe[]): void => {
    for (const { name } of recipes.filter(needsNoArguments)) {
      if (added.has(name)) continue;
      added.add(name);

      const short = name.replace(declaringPrefix, '');
      const isTaken = gates.has(short) || justfile.recipes.has(short);
      if (!gates.has(name)) gates.set(isTaken ? name : short, { recipe: name });
    }
  };

  add(recipesNamed(justfile, usualChecks));
  if (tests) gates.set('test', tests);
  add([...recipesNamed(justfile, ['coverage']), ...justfile.publicRecipes.filter(isDeclaredGate)]);
  return gates;
}

export function gateRequest(justfile: Justfile, settings: Settings, gate: string): RecipeRequest {
  const gates = qualityGates(justfile, settings);
  const known = [...gates].find(
    ([name, { recipe, args }]) => foldName(name) === foldName(gate) || (!args?.length && recipe === gate),
  );
  if (known) return known[1];

  const runner = settings.quality.gates ? undefined : gateRunner(justfile, settings);
  if (runner) return { recipe: runner.name, args: [gate] };
  throw new FoundryError('NOT_FOUND', `There is no gate ${quoted(gate)}.`, suggest(gate, [...gates.keys()]));
}

import { clip, listSome } from '../../platform/text.ts';
import { hilActions } from '../apps/requests.ts';
import { Gate } from '../gate/gate.ts';
import type { Project } from '../project.ts';
import type { Recipe } from './justfile.ts';
import { usageOf } from './parameters.ts';
import { qualityGates } from './quality-gates.ts';
import { Recipes } from './recipes.ts';

export interface RecipeSummary {
  recipes: string[];
  recipe_count: number;
  gates?: string;
  hil?: string;
}

const everyday = `build test lint check fmt format ci run dev start
  flash coverage typecheck bench`.split(/\s+/);
const mostShown = 12;

/** Lower is more central: everyday names, then names that hold one, then whatever is documented. */
function obscurity({ name, doc }: Recipe): number {
  if (everyday.includes(name)) return everyday.indexOf(name) / everyday.length;

  const words = name.split(/::|[-_]/);
  return (words.some((word) => everyday.includes(word)) ? 1 : 3) + words.length + (doc ? 0 : 2);
}

/** The recipes that a newcomer should know. */
export async function summariseRecipes(project: Project): Promise<RecipeSummary> {
  const { settings } = project;
  const justfile = await project.use(Recipes).load();
  const gate = new Gate(justfile, settings);
  const all = justfile.publicRecipes;

  const describe = (recipe: Recipe): string =>
    clip(usageOf(recipe), 60) +
    (gate.judge(recipe) ? ' [gated]' : '') +
    (recipe.doc ? ` # ${clip(recipe.doc, 70)}` : '');

  return {
    recipes: all
      .toSorted((a, b) => obscurity(a) - obscurity(b))
      .slice(0, mostShown)
      .map(describe),
    recipe_count: all.length,
    gates: listSome([...qualityGates(justfile, settings).keys()], 15) || undefined,
    hil: listSome([...hilActions(justfile, settings).keys()], 15) || undefined,
  };
}

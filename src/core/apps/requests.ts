import { FoundryError } from '../../platform/errors.ts';
import { foldName, suggest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import { isOption, optionWords, usageOf } from '../recipes/parameters.ts';
import type { RecipeRequest } from '../recipes/plan.ts';
import { requestFrom } from '../recipes/request.ts';
import { needsNoArguments, recipesNamed } from '../recipes/roles.ts';
import type { Settings } from '../settings.ts';
import type { App } from './catalogue.ts';

/* Which recipe builds, flashes or acts on the board: the one that the settings name, else one with a usual name. */

const appParameter = /^(?:.|name|target|dir|path|folder|id|pkg|package|crate|bin|fw|firmware|demo|program)$/i;

/**
 * The arguments that give a recipe its app, in the form that the parameter's name asks for.
 * `isChosen` says that the user picked the recipe.
 */
function appArguments({ parameters }: Recipe, app: App, isChosen = false): string[] | undefined {
  const named = parameters.find(({ name }) => /app|example|sample|project/i.test(name));
  const parameter = named ?? parameters.find((each) => !isOption(each));
  if (!parameter) return undefined;

  const { name } = parameter;
  const value = /dir|path|folder/i.test(name) ? app.path : /(^|[_-])id$/i.test(name) ? app.id : app.name;
  if (isOption(parameter)) return optionWords(parameter, value);

  // `build profile` and `flash port` have a parameter, but it is not for an app.
  const isFirst = parameter === parameters.find((each) => !isOption(each));
  return isFirst && (named || isChosen || appParameter.test(name)) ? [value] : undefined;
}

/** Fills a setting such as `apps::build {id}`. Without placeholders, the app goes where the recipe takes one. */
function fromTemplate(justfile: Justfile, template: string, app: App | undefined): RecipeRequest {
  const { recipe: name, args: words } = requestFrom(template);
  const recipe = justfile.named(name);
  const placeholder = /\{(app|path|id)\}/g;

  if (!template.match(placeholder)) {
    const args = app && (words.length > 0 ? [app.name] : appArguments(recipe, app, true));
    if (app && !args) {
      throw new FoundryError(
        'VALIDATION_ERROR',
        `${recipe.name} takes no app.`,
        `Its usage is: ${usageOf(recipe)}`,
      );
    }
    return { recipe: recipe.name, args: [...words, ...(args ?? [])] };
  }

  if (!app)
    throw new FoundryError('MISSING_REQUIRED', `${recipe.name} needs an app.`, 'list_apps shows them.');
  const values: Record<string, string> = { app: app.name, path: app.path, id: app.id };
  return {
    recipe: recipe.name,
    args: words.map((word) => word.replace(placeholder, (_, key) => values[key] ?? '')),
  };
}

/** `onlyApp` says that the project has no other, so a recipe without parameters must mean this one. */
export function appRequest(
  justfile: Justfile,
  { apps }: Settings,
  verb: 'build' | 'flash',
  app: App,
  onlyApp: boolean,
): RecipeRequest {
  if (apps[verb]) return fromTemplate(justfile, apps[verb], app);

  const [own] = recipesNamed(justfile, [`${verb}-${app.name}`, `${app.name}::${verb}`, `${app.id}::${verb}`]);
  if (own && needsNoArguments(own)) return { recipe: own.name };

  const modules = ['apps', 'app', 'apps::hardware', 'examples', 'firmware'];
  const names = [`${verb}-app`, ...modules.map((module) => `${module}::${verb}`), verb, `${verb}-example`];
  const candidates = recipesNamed(justfile, [...names, `hardware::${verb}`, `hil::${verb}`]);

  for (const recipe of candidates) {
    const args = appArguments(recipe, app);
    if (args) return { recipe: recipe.name, args };
  }
  const plain = onlyApp ? candidates.find(needsNoArguments) : undefined;
  if (plain) return { recipe: plain.name };

  throw new FoundryError(
    'NOT_FOUND',
    `No recipe is known to ${verb} one app.${candidates[0] ? ` \`${usageOf(candidates[0])}\` does not take one first.` : ''}`,
    `Add a recipe \`${verb} app:\`, or name yours in foundry-mcp.toml: [apps] ${verb} = "RECIPE {app}".`,
  );
}

/** Each `hil` action, with its recipe and any fixed arguments. */
export function hilActions(justfile: Justfile, { hil }: Settings): Map<string, string> {
  const conventional = justfile.publicRecipes.flatMap(({ name }): [string, string][] => {
    const action = name.match(/^hil(?:::|[-_])(.+)/i)?.[1];
    return action && action !== 'default' ? [[action, name]] : [];
  });
  return new Map([...conventional, ...Object.entries(hil)]);
}

export function hilRequest(justfile: Justfile, settings: Settings, action: string, app?: App): RecipeRequest {
  const actions = hilActions(justfile, settings);
  const template = [...actions].find(([name]) => foldName(name) === foldName(action))?.[1];
  if (template) return fromTemplate(justfile, template, app);

  const dispatcher = justfile.recipes.get('hil');
  if (dispatcher?.parameters.length) return { recipe: 'hil', args: app ? [action, app.name] : [action] };

  const none = 'Add recipes named hil::ACTION or hil-ACTION, or map actions under [hil] in foundry-mcp.toml.';
  const remediation = actions.size > 0 ? suggest(action, [...actions.keys()]) : none;
  throw new FoundryError('NOT_FOUND', `There is no hil action ${quoted(action)}.`, remediation);
}

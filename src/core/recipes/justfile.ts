import { FoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { quoted } from '../../platform/text.ts';
import { attribute, type DumpedModule, type DumpedRecipe } from './dump.ts';
import type { Sources } from './sources.ts';

export interface Module extends DumpedModule {
  /** `a::b::`, or empty for the root. */
  prefix: string;
  parent?: Module;
}

export interface Recipe extends DumpedRecipe {
  /** The full name, such as `a::b`. */
  name: string;
  module: Module;
  /** Its own groups and those of the modules above it. */
  groups: string[];
  aliases: string[];
}

export function lastPart(name: string): string {
  return name.slice(name.lastIndexOf(':') + 1);
}

/** Every recipe of a project under its full name. */
export class Justfile {
  readonly recipes = new Map<string, Recipe>();
  readonly modules = new Map<string, Module>();
  readonly root: Module;
  private readonly aliases = new Map<string, Recipe[]>();
  private readonly searched = new Map<string, boolean>();

  constructor(
    dump: DumpedModule,
    readonly sources: Sources,
  ) {
    this.root = this.add({ ...dump, prefix: '' }, []);

    for (const module of this.modules.values()) {
      for (const [name, { target }] of Object.entries(module.aliases)) {
        const targets = this.referredTo(target, module);
        this.aliases.set(module.prefix + name, targets);
        for (const recipe of targets) recipe.aliases.push(module.prefix + name);
      }
    }
  }

  get publicRecipes(): Recipe[] {
    return [...this.recipes.values()].filter((recipe) => !recipe.private);
  }

  /** What `just NAME` may run: a recipe, an alias's target or a module's default. */
  candidates(name: string): Recipe[] {
    const module = this.modules.get(name && `${name}::`);
    const recipe = this.recipes.get(module ? module.prefix + module.first : name);
    return recipe ? [recipe] : (this.aliases.get(name) ?? []);
  }

  /** The recipe, then all that it depends on, nearest first. */
  withDependencies(recipe: Recipe): Recipe[] {
    const recipes = new Set([recipe]);

    for (const { dependencies, module } of recipes) {
      for (const dependency of dependencies) {
        for (const target of this.referredTo(dependency.recipe, module)) recipes.add(target);
      }
    }
    return [...recipes];
  }

  /** The recipe that a caller means by `name`. It is then run by its full name, so the two cannot differ. */
  named(name: string): Recipe {
    const [recipe, ...others] = name.trim() ? this.candidates(name.trim().replace(/\s+/g, '::')) : [];
    if (recipe && others.length === 0) return recipe;

    if (recipe) {
      const names = [recipe, ...others].map((each) => each.name).join(' or ');
      throw new FoundryError(
        'VALIDATION_ERROR',
        `The alias ${name} may mean ${names}.`,
        'Give the full name.',
      );
    }
    const names = this.publicRecipes.map((each) => each.name);
    const hint = /\s/.test(name.trim()) ? " A recipe's arguments go in args." : '';
    throw new FoundryError('NOT_FOUND', `There is no recipe ${quoted(name)}.`, suggest(name, names) + hint);
  }

  /**
   * What a dependency or alias written in `module` may refer to. The dump drops the path from `sub::name`,
   * so a namesake in a submodule counts wherever the source spells that path.
   */
  referredTo(name: string, module: Module): Recipe[] {
    const local = this.recipes.get(module.prefix + name);
    if (local && (name.includes('::') || Object.keys(module.modules).length === 0)) return [local];

    const namesakes = [...this.modules.values()]
      .filter(({ prefix }) => prefix !== module.prefix && prefix.startsWith(module.prefix))
      .flatMap(({ prefix }) => this.recipes.get(prefix + lastPart(name)) ?? []);
    const spelt = namesakes.filter((recipe) => this.spells(recipe.name.slice(module.prefix.length)));

    if (local) return [local, ...spelt];
    return spelt.length > 0 ? spelt : namesakes;
  }

  /** Functions of the justfile's own are missing from the dump. */
  definesFunction(name: string): boolean {
    return this.sourceMatches(`^${name}\\([^)]*\\)\\s*:=`);
  }

  private spells(path: string): boolean {
    const pattern = `^[^\\s#].*(?:\\\\\\r?\\n.*)*(?<![\\w-])${path.replaceAll('::', '\\s*::\\s*')}(?![\\w-])`;
    return !this.sources.complete || this.sourceMatches(pattern);
  }

  private sourceMatches(pattern: string): boolean {
    const found =
      this.searched.get(pattern) ??
      [...this.sources.texts.values()].some((text) => new RegExp(pattern, 'm').test(text));
    this.searched.set(pattern, found);
    return found;
  }

  private add(module: Module, inherited: string[]): Module {
    this.modules.set(module.prefix, module);

    for (const dumped of Object.values(module.recipes)) {
      const name = module.prefix + dumped.name;
      const groups = [...inherited, ...attribute(dumped, 'group').map(String)];
      this.recipes.set(name, { ...dumped, name, module, groups, aliases: [] });
    }
    for (const [name, child] of Object.entries(module.modules)) {
      const groups = [...inherited, ...(child.groups ?? [])];
      this.add({ ...child, prefix: `${module.prefix}${name}::`, parent: module }, groups);
    }
    return module;
  }
}

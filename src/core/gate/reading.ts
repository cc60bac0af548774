import { basename } from 'node:path';
import { attribute, type Expression, type Interpreter } from '../recipes/dump.ts';
import type { Justfile, Module, Recipe } from '../recipes/justfile.ts';
import { type Alternatives, joined } from './alternatives.ts';
import { Evaluator } from './expressions.ts';
import { mark, marksIn } from './marks.ts';
import { resolveNestedCall } from './nested-just.ts';
import { ScriptFacts } from './script.ts';
import type { Quoting } from './shell.ts';
import { ShellVariables } from './shell-variables.ts';
import { shell } from './vocabulary.ts';

/** Another recipe that one may run, and with what. */
export interface Link {
  target: Recipe;
  nested: boolean;
  /** What each of the target's parameters may be given, with marks for this recipe's own. */
  values: Alternatives[];
}

/** What one recipe does by itself. */
export interface Reading extends Pick<ScriptFacts, 'commands' | 'executed'> {
  pastes: { parameter: number; quoting: Quoting }[];
  links: Link[];
  doubts: string[];
  overflowing: number[];
}

/** Whether a POSIX shell runs the recipe's body, perhaps behind `env` or another wrapper. */
function isShell(recipe: Recipe): boolean {
  const { settings } = recipe.module;
  const [script] = attribute(recipe, 'script') as (Interpreter | null)[];
  const hasShebang = recipe.shebang && script === undefined;
  const chosen = script === undefined ? settings.shell : (script ?? settings.script_interpreter);

  const words = hasShebang
    ? (recipe.body[0] ?? []).join('').slice(2).split(/\s+/)
    : [chosen?.command ?? 'sh', ...(chosen?.arguments ?? [])];
  return words.some((word) => shell.test(basename(word)));
}

/** The texts that are each given to one interpreter: the whole body of a script, else each logical line. */
function scriptsOf(recipe: Recipe, evaluator: Evaluator): Alternatives {
  const lines = recipe.body.map((line) => evaluator.line(line));
  if (recipe.shebang) return joined(lines, '\n');

  const logical: Alternatives[] = [];
  let pieces: Alternatives[] = [];

  for (const [index, line] of lines.entries()) {
    const continues = /\\$/.test(String(recipe.body[index]?.at(-1) ?? '')) && index + 1 < lines.length;
    const start = pieces.length === 0 ? /^[@?-]{0,3}/ : /^[ \t]*/;

    pieces.push(line.map((text) => text.slice(0, continues ? -1 : undefined).replace(start, '')));
    if (continues) continue;
    logical.push(joined(pieces));
    pieces = [];
  }
  return logical.flat();
}

/** The shell variables that just sets: exported assignments and parameters, and positional arguments. */
function variablesOf(recipe: Recipe, evaluator: Evaluator): ShellVariables {
  const { assignments, settings } = recipe.module;
  const variables = new ShellVariables().assign('JUST', 'just');

  for (const [name, assignment] of Object.entries(assignments)) {
    if (assignment.export || settings.export) variables.assign(name, ...evaluator.variable(name));
  }

  for (const [name, value] of attribute(recipe, 'env') as Expression[][]) {
    variables.assign(String(name), ...evaluator.evaluate(value));
  }

  const marks = recipe.parameters.map((_, index) => mark(index, 'expanded'));
  for (const [index, parameter] of recipe.parameters.entries()) {
    if (parameter.export || settings.export) variables.assign(parameter.name, marks[index] ?? '');
  }

  if (settings.positional_arguments || attribute(recipe, 'positional-arguments').length > 0) {
    // The last parameter may be variadic, and so fill later positions too.
    variables.assignPositional(marks);
    for (let index = marks.length + 1; index <= 9; index++)
      variables.assign(String(index), marks.at(-1) ?? '');
  }
  return variables;
}

/** Reads recipes without running them, once each. */
export class Reader {
  private readonly readings = new Map<Recipe, Reading>();
  private readonly moduleScopes = new Map<Module, Evaluator>();

  constructor(private readonly justfile: Justfile) {}

  read(recipe: Recipe): Reading {
    const reading = this.readings.get(recipe) ?? this.readAfresh(recipe);
    this.readings.set(recipe, reading);
    return reading;
  }

  /** just evaluates a module's assignments, and runs their backticks, before any of its recipes. */
  private scopeOf(module: Module): Evaluator {
    const known = this.moduleScopes.get(module);
    if (known) return known;

    const scope = new Evaluator(module);
    for (const name of Object.keys(module.assignments)) scope.variable(name);
    for (const command of module.parent ? this.scopeOf(module.parent).commands : [])
      scope.commands.add(command);

    this.moduleScopes.set(module, scope);
    return scope;
  }

  private readAfresh(recipe: Recipe): Reading {
    const scope = this.scopeOf(recipe.module);
    const evaluator = new Evaluator(recipe.module, recipe.parameters, scope);
    const variables = variablesOf(recipe, evaluator);
    const links = this.dependenciesOf(recipe, evaluator);
    const facts = new ScriptFacts();

    // A default, or the value of a switch, is an argument that the recipe gives itself.
    const values = recipe.parameters.map((each) =>
      [each.default, each.value].flatMap((value) => evaluator.evaluate(value)),
    );
    links.push({ target: recipe, nested: false, values });

    for (const script of scriptsOf(recipe, evaluator)) {
      if (isShell(recipe)) facts.addShell(script, variables);
      else facts.addForeign(script);
    }
    for (const command of [...scope.commands, ...evaluator.commands]) facts.addShell(command, variables);

    const reading: Reading = { ...facts, links, doubts: [], overflowing: [] };
    if (facts.callsJustUnreadably) reading.doubts.push('calls just from a script that is not shell');
    if (evaluator.gaveUp || scope.gaveUp) reading.doubts.push('has more branches than can be followed');
    for (const name of [...evaluator.functions, ...scope.functions]) {
      if (this.justfile.definesFunction(name))
        reading.doubts.push(`calls ${name}(), whose body just does not show`);
    }
    this.addNestedCalls(recipe, facts, reading);

    return reading;
  }

  private dependenciesOf(recipe: Recipe, evaluator: Evaluator): Link[] {
    return recipe.dependencies.flatMap((dependency) => {
      const values = dependency.arguments.map((argument) => evaluator.evaluate(argument));

      return this.justfile.referredTo(dependency.recipe, recipe.module).map((target) => ({
        target,
        nested: false,
        values: target.parameters.map(({ kind }, index) =>
          joined(values.slice(index, kind === 'singular' ? index + 1 : undefined), ' '),
        ),
      }));
    });
  }

  private addNestedCalls(recipe: Recipe, facts: ScriptFacts, reading: Reading): void {
    for (const found of facts.justCalls) {
      const { targets, doubt, overflowing } = resolveNestedCall(found, recipe, this.justfile);
      const texts = found.words.map(({ text }) => text);

      const names = targets.flatMap(({ name }) => name.split('::'));
      const passed = texts.filter((text, index) => index > 0 || !names.includes(text)).join(' ');

      for (const target of targets) {
        reading.links.push({ target, nested: true, values: target.parameters.map(() => [passed]) });
      }
      if (doubt) reading.doubts.push(doubt);
      if (!texts.includes('--one')) reading.overflowing.push(...overflowing);

      // A value that sets one of just's variables may be pasted anywhere, a program's place included.
      const settings = texts.filter((text, index) => /^\w[\w-]*=/.test(text) || texts[index - 2] === '--set');
      if (marksIn(settings.join('')).length > 0)
        reading.doubts.push('lets a parameter set a variable of a nested just');

      for (const { parameter } of marksIn((doubt ? texts : settings).join(''))) {
        reading.pastes.push({ parameter, quoting: 'bare' });
      }
    }
  }
}

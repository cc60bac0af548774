import { basename } from 'node:path';
import { attribute } from '../recipes/dump.ts';
import type { Justfile, Module, Recipe } from '../recipes/justfile.ts';
import { type Alternatives, Evaluator, joined } from './expressions.ts';
import { mark, marksIn, replaceMarks } from './marks.ts';
import { resolveNestedCall } from './nested-just.ts';
import { ScriptFacts } from './script.ts';
import type { Quoting } from './shell.ts';
import { ShellVariables } from './shell-variables.ts';
import { shell } from './vocabulary.ts';

/** Another recipe that one may run, and which of its parameters feed which of the other's. */
export interface Link {
  target: Recipe;
  nested: boolean;
  flows: { from: number; to: number }[];
}

/** What one recipe does by itself. */
export interface Reading extends Pick<ScriptFacts, 'commands' | 'executed'> {
  pastes: { parameter: number; quoting: Quoting }[];
  links: Link[];
  doubts: string[];
  overflowing: number[];
}

function interpreterOf(recipe: Recipe): string {
  const { settings } = recipe.module;
  const [script] = attribute(recipe, 'script') as ({ command?: string } | null)[];
  if (script !== undefined) return script?.command ?? settings.script_interpreter?.command ?? 'sh';
  if (!recipe.shebang) return settings.shell?.command ?? 'sh';

  const words = (recipe.body[0] ?? []).join('').slice(2).trim().split(/\s+/);
  return words.find((word) => basename(word) !== 'env' && !word.startsWith('-')) ?? '';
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

  const marks = recipe.parameters.map((_, index) => mark(index, 'expanded'));
  for (const [index, parameter] of recipe.parameters.entries()) {
    if (parameter.export || settings.export) variables.assign(parameter.name, marks[index] ?? '');
  }

  if (settings.positional_arguments || attribute(recipe, 'positional-arguments').length > 0) {
    for (let index = 0; index < 9; index++)
      variables.assign(String(index + 1), marks[index] ?? marks.at(-1) ?? '');
    variables.assign('@', marks.join('')).assign('*', marks.join(''));
  }
  return variables;
}

function flowsOf(texts: Alternatives, to: number[]): Link['flows'] {
  return marksIn(texts.join('')).flatMap(({ parameter: from }) => to.map((index) => ({ from, to: index })));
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
    const defaults = recipe.parameters.map((parameter) => evaluator.evaluate(parameter.default));
    const links = this.dependenciesOf(recipe, evaluator);
    const facts = new ScriptFacts();

    const isShell = shell.test(basename(interpreterOf(recipe)));
    for (const script of scriptsOf(recipe, evaluator)) {
      if (isShell) facts.addShell(script, variables);
      else facts.addForeign(script);
    }
    for (const command of [...scope.commands, ...evaluator.commands]) facts.addShell(command, variables);

    const reading: Reading = { ...facts, links, doubts: [], overflowing: [] };
    if (facts.callsJustUnreadably) reading.doubts.push('calls just from a script that is not shell');
    if (evaluator.gaveUp || scope.gaveUp) reading.doubts.push('has more branches than can be followed');
    this.addNestedCalls(recipe, facts, reading);

    // A default stands in for its parameter, and may itself be built from an earlier one.
    for (const command of [...facts.commands]) {
      facts.commands.add(replaceMarks(command, (parameter) => defaults[parameter]?.join(' ') ?? ''));
    }
    links.push({
      target: recipe,
      nested: false,
      flows: defaults.flatMap((texts, index) => flowsOf(texts, [index])),
    });
    return reading;
  }

  private dependenciesOf(recipe: Recipe, evaluator: Evaluator): Link[] {
    return recipe.dependencies.flatMap((dependency) => {
      const values = dependency.arguments.map((argument) => evaluator.evaluate(argument));

      return this.justfile.referredTo(dependency.recipe, recipe.module).map((target) => ({
        target,
        nested: false,
        flows: values.flatMap((texts, index) =>
          flowsOf(texts, [Math.min(index, target.parameters.length - 1)]),
        ),
      }));
    });
  }

  private addNestedCalls(recipe: Recipe, facts: ScriptFacts, reading: Reading): void {
    for (const found of facts.justCalls) {
      const { targets, doubt, overflowing } = resolveNestedCall(found, recipe, this.justfile);
      const texts = found.words.map(({ text }) => text);

      for (const target of targets) {
        reading.links.push({ target, nested: true, flows: flowsOf(texts, [...target.parameters.keys()]) });
      }
      if (doubt) reading.doubts.push(doubt);
      if (!texts.includes('--one')) reading.overflowing.push(...overflowing);

      // A value that sets a variable, or goes where it cannot be followed, may be pasted anywhere.
      const lost = texts.filter(
        (text, index) => doubt || /^[\w-]+=/.test(text) || texts[index - 2] === '--set',
      );
      reading.pastes.push(
        ...marksIn(lost.join('')).map(({ parameter }) => ({ parameter, quoting: 'bare' as const })),
      );
    }
  }
}

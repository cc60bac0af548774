import { dirname } from 'node:path';
import { attribute } from '../recipes/dump.ts';
import type { Justfile, Module, Recipe } from '../recipes/justfile.ts';
import { isOption } from '../recipes/parameters.ts';
import { justfileIn } from '../recipes/sources.ts';
import { isLiteral, ownFile, ownFolder } from './marks.ts';
import type { JustCall } from './script.ts';
import type { Word } from './shell.ts';

export interface NestedCall {
  targets: Recipe[];
  /** Why what the call runs cannot be told, if it cannot. */
  doubt?: string;
  /** Parameters whose extra words would be taken as the names of more recipes. */
  overflowing: number[];
}

const runsNothing =
  /^(?:-[lshV]|--(?:list|summary|show|dump|json|fmt|evaluate|variables|groups|usage|help|version|man|init|completions))$/;
const runsAnything = /^(?:-[cg]|--(?:command|choose|global-justfile|shell|shell-arg|dotenv-command))$/;
const placeFlag = /^(?:-[fd]|--justfile|--working-directory)$/;
const valueFlag =
  /^(?:-[EF]|--(?:color|command-color|dotenv-\w+|dump-format|list-heading|list-prefix|tempdir|jobs|group|timestamp-format))$/;

/** A nested `just` searches upward from the recipe's folder, so it may start at any module above it. */
function startingPoints(module: Module): Module[] {
  return module.parent ? [module, ...startingPoints(module.parent)] : [module];
}

function runsElsewhere(recipe: Recipe, justfile: Justfile): boolean {
  const { module } = recipe;
  const nearest = justfileIn(dirname(module.source));
  return (
    attribute(recipe, 'working-directory').length > 0 ||
    Boolean(module.settings.working_directory) ||
    (nearest !== undefined && nearest !== module.source && nearest !== justfile.root.source)
  );
}

/** Reads just's own flags. Returns the words after them, or undefined when the call runs no recipe. */
function afterFlags(words: Word[], call: NestedCall, mayBeElsewhere: boolean): Word[] | undefined {
  const rest = [...words];
  let elsewhere = mayBeElsewhere;

  while (rest[0] && /^-|^[\w-]+=/.test(rest[0].text)) {
    const [flag = '', inline] = rest.shift()?.text.split(/=(.*)/s) ?? [];
    const value = (): string | undefined => inline ?? rest.shift()?.text;

    if (runsNothing.test(flag)) return undefined;
    if (runsAnything.test(flag) || !isLiteral(flag)) call.doubt = 'calls just in a way that can run anything';
    else if (flag === '--set') rest.splice(0, 2);
    else if (valueFlag.test(flag)) value();
    else if (placeFlag.test(flag)) {
      const place = value();
      if (/^-f|^--justfile/.test(flag)) elsewhere = place !== ownFile && place !== `${ownFolder}/justfile`;
    }
  }

  if (elsewhere) call.doubt ??= 'calls just on another justfile';
  return rest;
}

/** Follows `words` as just would from `start`. False when a word there names no recipe. */
function follow(words: Word[], start: Module, justfile: Justfile, call: NestedCall): boolean {
  const rest = [...words];

  do {
    let name = start.prefix.slice(0, -2);
    while (rest[0] && justfile.modules.has(name && `${name}::`)) {
      name += (name && '::') + rest.shift()?.text;
    }

    const targets = justfile.candidates(name);
    const parameters = targets[0]?.parameters;
    if (!parameters) return false;

    call.targets.push(...targets);
    if (parameters.some(({ kind }) => kind !== 'singular')) return true;

    const taken = rest.splice(0, parameters.some(isOption) ? rest.length : parameters.length);
    call.overflowing.push(...taken.flatMap(({ splitting }) => splitting));

    // An empty value, or an option, shifts the words, so any of them that names a recipe may run.
    if (parameters.some(isOption) || taken.some(({ splitting }) => splitting.length > 0)) {
      call.targets.push(
        ...[...taken, ...rest].flatMap(({ text }) => (text ? justfile.candidates(start.prefix + text) : [])),
      );
    }
  } while (rest.length > 0);
  return true;
}

/** What a `just` call in the body of `caller` may run. */
export function resolveNestedCall(found: JustCall, caller: Recipe, justfile: Justfile): NestedCall {
  const call: NestedCall = { targets: [], overflowing: [] };
  const words = afterFlags(found.words, call, found.moved || runsElsewhere(caller, justfile));
  if (!words || (words.length === 0 && !found.certain)) return { targets: [], overflowing: [] };

  const understood = startingPoints(caller.module).map((start) => follow(words, start, justfile, call));
  const isComputed = !words.every(({ text }) => isLiteral(text));

  if (!found.certain && call.targets.length === 0 && isLiteral(words[0]?.text ?? '')) call.doubt = undefined;
  else if (!understood.includes(true) && (found.certain || isComputed)) {
    call.doubt ??= isComputed
      ? 'calls just with a recipe that is chosen when it runs'
      : 'calls just with a recipe that is not in this justfile';
  }
  return call;
}

import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { isFile } from '../../platform/files.ts';
import { bodyText } from '../recipes/dump.ts';
import type { Justfile, Recipe } from '../recipes/justfile.ts';
import { workingFolders } from '../recipes/working-folders.ts';
import { scriptCommand } from './package-script.ts';

interface Runner {
  command: RegExp;
  /** The option that goes before a test's name. */
  option?: string;
  /** A command with this selects its tests in a way of its own. */
  unless?: RegExp;
  nameIn: (target: string, path: string) => string | undefined;
}

function bareName(target: string, path: string): string | undefined {
  return /^\w[\w-]*$/.test(target) && !existsSync(path) ? target : undefined;
}

/** CTest passes over any bare word and runs everything. Its tests are usually named for their files. */
function nameForCTest(target: string, path: string): string | undefined {
  if (target.startsWith('-')) return undefined;
  return isFile(path) ? parse(target).name : target;
}

/** A title may be any text, so it is whatever does not look like an option or a path. */
function title(target: string, path: string): string | undefined {
  return /^-|\.[cm]?[jt]sx?(?::[\d,-]+)?$|^[^\s/]*\/\S*$/.test(target) || existsSync(path)
    ? undefined
    : target;
}

/** unittest's `-k` is no use: it runs every doctest too, so a mistyped name would pass. */
function dottedName(target: string): string | undefined {
  if (!target.includes('.py::')) return undefined;
  return target.replace(/^\.\/|\.py(?=::)/g, '').replace(/\/|::/g, '.');
}

/** Runners that take a test's name for a path, or pass over it, unless it is given in their way. */
const runners: Runner[] = [
  { command: /\bpytest\b/, option: '-k', nameIn: bareName },
  { command: /\bctest\b/, option: '-R', nameIn: nameForCTest },
  { command: /\bgo test\b/, option: '-run', nameIn: bareName },
  { command: /-m unittest\b/, unless: / discover\b/, nameIn: dottedName },
  { command: /(?:^|[\s/@])ava(?!\S)/, option: '--match', nameIn: title },
  {
    command: /(?:^|[\s/@])_?mocha(?:\.js)?(?!\S)/,
    option: '--fgrep',
    unless: / (?:--grep|-g|-f)\b/,
    nameIn: (target, path) => title(target, path)?.replaceAll(' > ', ' '),
  },
];

const endsWithArguments = /\s(?:"\$@"|\{\{(?:args|flags)\}\})$/im;

/** The words that select `target`, if the recipe hands its arguments straight to such a runner. */
export function nameFilter(
  root: string,
  justfile: Justfile,
  recipe: Recipe,
  target: string,
): string[] | undefined {
  const body = bodyText(recipe);
  if (!endsWithArguments.test(body)) return undefined;

  const folders = [...workingFolders(root, justfile, recipe), root];
  const text = scriptCommand(body, folders) ?? body;
  const [runner, ...others] = runners.filter(({ command }) => command.test(text));
  if (!runner || others.length > 0) return undefined;

  const { option, unless, nameIn } = runner;
  if (unless?.test(text) || (option && `${body} ${text}`.includes(` ${option}`))) return undefined;

  const path = folders.map((folder) => resolve(folder, target)).find((each) => existsSync(each));
  const name = nameIn(target, path ?? resolve(root, target));
  return name ? [option ?? [], name].flat() : undefined;
}

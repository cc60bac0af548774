import { existsSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { isFile } from '../../platform/files.ts';
import { bodyText } from '../recipes/dump.ts';
import type { Recipe } from '../recipes/justfile.ts';

function bareName(target: string, path: string): string | undefined {
  return /^\w[\w-]*$/.test(target) && !existsSync(path) ? target : undefined;
}

/** CTest passes over any bare word and runs everything. Its tests are usually named for their files. */
function nameForCTest(target: string, path: string): string | undefined {
  if (target.startsWith('-')) return undefined;
  return isFile(path) ? parse(target).name : target;
}

/** Runners that take a bare word for a path, or pass over it, and so need an option before a test's name. */
const runners = [
  { command: /\bpytest\b/, option: '-k', nameIn: bareName },
  { command: /\bctest\b/, option: '-R', nameIn: nameForCTest },
  { command: /\bgo test\b/, option: '-run', nameIn: bareName },
];

const endsWithArguments = /\s(?:"\$@"|\{\{(?:args|flags)\}\})$/im;

/** The option and name that select `target`, if the recipe hands its arguments straight to such a runner. */
export function nameFilter(root: string, recipe: Recipe, target: string): [string, string] | undefined {
  const text = bodyText(recipe);
  const [runner, ...others] = runners.filter(({ command }) => command.test(text));
  if (!runner || others.length > 0 || text.includes(` ${runner.option}`)) return undefined;

  const name = runner.nameIn(target, resolve(root, target));
  return name && endsWithArguments.test(text) ? [runner.option, name] : undefined;
}

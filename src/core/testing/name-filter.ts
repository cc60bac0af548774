import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { bodyText } from '../recipes/dump.ts';
import type { Recipe } from '../recipes/justfile.ts';

/** Runners that take a bare word for a path, or pass over it, and so need an option before a test's name. */
const runners = [
  { command: /\bpytest\b/, option: '-k' },
  { command: /\bctest\b/, option: '-R' },
  { command: /\bgo test\b/, option: '-run' },
];

const endsWithArguments = /\s(?:"\$@"|\{\{(?:args|flags)\}\})$/im;

/** The option that makes `target` a test's name, if the recipe hands its arguments straight to such a runner. */
export function nameOption(root: string, recipe: Recipe, target: string): string | undefined {
  if (!/^\w[\w-]*$/.test(target) || existsSync(join(root, target))) return undefined;

  const text = bodyText(recipe);
  const [runner, ...others] = runners.filter(({ command }) => command.test(text));
  if (!runner || others.length > 0 || text.includes(` ${runner.option}`)) return undefined;

  return endsWithArguments.test(text) ? runner.option : undefined;
}

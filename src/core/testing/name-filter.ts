import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Recipe } from '../recipes/justfile.ts';

/** Runners that take a bare word for a path, or pass over it, and so need an option before a test's name. */
const runners = [
  { command: /\bpytest\b/, option: '-k' },
  { command: /\bctest\b/, option: '-R' },
  { command: /\bgo test\b/, option: '-run' },
];

/** The option that makes `target` a test's name, if the recipe hands its arguments straight to such a runner. */
export function nameOption(root: string, { body }: Recipe, target: string): string | undefined {
  if (!/^\w[\w-]*$/.test(target) || existsSync(join(root, target))) return undefined;

  const text = JSON.stringify(body);
  const handsOn = /\s\\"\$@\\""\]|\s",\[\["variable","(?:args|flags)"\]\]\]/i.test(text);
  const [runner, ...others] = runners.filter(({ command }) => command.test(text));
  return runner && handsOn && others.length === 0 && !text.includes(` ${runner.option}`)
    ? runner.option
    : undefined;
}

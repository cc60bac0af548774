import { dirname, resolve } from 'node:path';
import { attribute, bodyText } from './dump.ts';
import type { Justfile, Recipe } from './justfile.ts';

const changeOfFolder = /(?:\b(?:cd|pushd)|\s(?:-C|--prefix|--cwd|--dir|--directory))[ =]+["']?([\w./-]+)/g;

function startingFolder(root: string, recipe: Recipe): string {
  if (attribute(recipe, 'no-cd').length > 0) return root;

  const { source, settings } = recipe.module;
  const [own] = attribute(recipe, 'working-directory').filter((value) => typeof value === 'string');
  return resolve(root, dirname(source), settings.working_directory ?? '', own ?? '');
}

/** The folders that a run's commands may be in, likeliest first: paths in its output start from one of them. */
export function workingFolders(root: string, justfile: Justfile, recipe: Recipe): string[] {
  const folders: string[] = [];

  for (const each of justfile.withDependencies(recipe)) {
    const start = startingFolder(root, each);
    const entered = [...bodyText(each).matchAll(changeOfFolder)].map(([, path = '']) => resolve(start, path));
    if (each.body.length > 0) folders.push(...entered, start);
  }
  return [...new Set(folders)];
}

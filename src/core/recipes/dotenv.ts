import { dirname, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import { isFile, readText } from '../../platform/files.ts';
import type { Environment } from '../../platform/programs.ts';
import { secretsIn } from '../../platform/secrets.ts';
import type { Justfile, Recipe } from './justfile.ts';

/** just looks for a dotenv file in the folders above too. */
function nearest(folder: string, name: string): string[] {
  if (isFile(resolve(folder, name))) return [resolve(folder, name)];
  return dirname(folder) === folder ? [] : nearest(dirname(folder), name);
}

/** The dotenv files that a run of `recipe` may load. */
export function dotenvFilesOf(justfile: Justfile, recipe: Recipe): string[] {
  const files = [justfile.root, recipe.module].flatMap(({ source, settings }) => {
    const folder = resolve(dirname(source), settings.working_directory ?? '.');
    const names = [settings.dotenv_path ?? [], settings.dotenv_filename ?? '.env'].flat();
    return names.flatMap((name) => nearest(folder, name));
  });
  return [...new Set(files)];
}

export function secretsInDotenv(file: string): string[] {
  return secretsIn(parseEnv(readText(file) ?? '') as Environment);
}

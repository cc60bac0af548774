import { dirname, resolve } from 'node:path';
import { isFile, readText } from '../../platform/files.ts';
import type { Environment } from '../../platform/programs.ts';
import { secretsIn } from '../../platform/secrets.ts';
import type { Justfile, Module } from './justfile.ts';

const assignment =
  /^[ \t]*(?:export[ \t]+)?([\w.]+)[ \t]*=[ \t]*((?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"\\])*)/gms;

/** Reads a dotenv file as just does. `util.parseEnv` cuts at `#`, and knows neither escapes nor `${NAME}`. */
export function parseDotenv(text: string, inherited: Environment): Environment {
  const values: Environment = {};
  const expand = (part: string): string =>
    part.replace(/\\(.)|\$\{(\w+)\}|\$(\w+)/gs, (_, escaped, braced, plain) => {
      if (escaped) return escaped === 'n' ? '\n' : escaped;
      return inherited[braced ?? plain] ?? values[braced ?? plain] ?? '';
    });

  for (const [, name = '', written = ''] of text.matchAll(assignment)) {
    values[name] = written.replace(
      /'([^']*)'|"((?:[^"\\]|\\.)*)"|((?:[^'"\\]|\\.)+)/gs,
      (_, single, double, bare) => single ?? expand(double ?? bare),
    );
  }
  return values;
}

/** just looks for a dotenv file in the folders above too. */
function nearest(folder: string, name: string): string[] {
  if (isFile(resolve(folder, name))) return [resolve(folder, name)];
  return dirname(folder) === folder ? [] : nearest(dirname(folder), name);
}

function dotenvFilesOf({ source, settings }: Module): string[] {
  const folder = resolve(dirname(source), settings.working_directory ?? '.');
  const names = [settings.dotenv_path ?? [], settings.dotenv_filename ?? '.env'].flat();
  return names.flatMap((name) => nearest(folder, name));
}

/** The secrets that just may add to a recipe's environment, from dotenv files and exported assignments. */
export function secretsAddedBy(justfile: Justfile, env: Environment): string[] {
  const modules = [...justfile.modules.values()];
  const loaded = [...new Set(modules.flatMap(dotenvFilesOf))].map((file) =>
    parseDotenv(readText(file) ?? '', env),
  );

  const exported = modules.flatMap(({ assignments, settings }) =>
    Object.entries(assignments).flatMap(([name, { value, export: isExported }]) =>
      typeof value === 'string' && (isExported || settings.export) ? [{ [name]: value }] : [],
    ),
  );
  return [...loaded, ...exported].flatMap(secretsIn);
}

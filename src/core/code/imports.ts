import { dirname } from 'node:path';
import { escapeRegExp } from '../../platform/text.ts';
import type { Defined } from './site.ts';
import type { SourceFile, Use } from './source-file.ts';
import { modulePath } from './symbol.ts';

/** The names in the path that a statement imports from. */
function moduleWords(statement: string): string[] {
  const path = statement.match(/['"](.*)['"]/)?.[1] ?? statement.match(/^from\s+(\S+)/)?.[1];
  const isUse = path === undefined && statement.startsWith('use');
  return (path ?? statement).match(isUse ? /\w+(?=::)/g : /[\w$-]+/g) ?? [];
}

/** Whether `name` comes by a relative path, and so surely from this project. */
export function isImportedFromProject(file: SourceFile, name: string): boolean {
  return file.importsOf(name).some((text) => /['"](?:[.~#]|@\/)|from \.|\b(?:crate|super)::/.test(text));
}

/** The candidates in the module that `name` is imported from or, if `isModule`, that it stands for. */
export function inImportedModule(
  file: SourceFile,
  name: string,
  candidates: Defined[],
  isModule = false,
): Defined[] {
  const statements = file.importsOf(name);
  const words = new Set(statements.flatMap(moduleWords));
  if (isModule && statements.length > 0) words.add(name);

  // A folder above the file may pass its names on, except where a folder is itself the module.
  const distances = candidates.map(({ file: { path, language } }) => {
    const names = language.folderScope ? dirname(path).split('/').slice(-1) : modulePath(path).reverse();
    return names.findIndex((each) => words.has(each));
  });
  const nearest = distances.reduce((best, each) => (each >= 0 && each < best ? each : best), Infinity);
  return candidates.filter((_, index) => distances[index] === nearest);
}

/** The other names that `import { name as other }` gives it in this file. */
export function aliasesOf(file: SourceFile, name: string): string[] {
  const renaming = new RegExp(`(?<![\\w$])${escapeRegExp(name)} as ([\\w$]+)`, 'g');
  return file.importsOf(name).flatMap((text) => [...text.matchAll(renaming)].map((match) => match[1] ?? ''));
}

/** The name that a use stands for, which is its own unless it is an alias. */
export function originalName(file: SourceFile, { name, isMember }: Use): string {
  const statements = isMember ? [] : file.importsOf(name).filter((text) => text.includes(' as '));
  if (statements.length === 0) return name;

  const renaming = new RegExp(`([\\w$]+) as ${escapeRegExp(name)}(?![\\w$])`);
  return statements.join('\n').match(renaming)?.[1] ?? name;
}

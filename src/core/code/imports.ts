import { basename, dirname, join } from 'node:path';
import { escapeRegExp } from '../../platform/text.ts';
import type { Site } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { modulePath } from './symbol.ts';

/** The names in the path that a statement imports from. */
function moduleWords(file: SourceFile, statement: string): string[] {
  const path = statement.match(/['"](.*)['"]/)?.[1] ?? statement.match(/^from\s+(\S+)/)?.[1];
  if (path && file.language.family === 'javascript' && /^[./]+$/.test(path))
    return modulePath(join(dirname(file.path), path, 'index.js')).slice(-1);

  const isUse = path === undefined && statement.startsWith('use');
  return (path ?? statement).match(isUse ? /\w+(?=::)/g : /[\w$-]+/g) ?? [];
}

/** Whether `name` comes by a relative path, and so surely from this project. */
export function isImportedFromProject(file: SourceFile, name: string): boolean {
  return file.importsOf(name).some((text) => /['"](?:[.~#]|@\/)|from \.|\b(?:crate|super)::/.test(text));
}

/** The candidates in the module that `name` is imported from or, if `isModule`, that it stands for. */
export function inImportedModule<Candidate extends Site>(
  file: SourceFile,
  name: string,
  candidates: Candidate[],
  isModule = false,
): Candidate[] {
  const statements = file.importsOf(name);
  const words = new Set(statements.flatMap((statement) => moduleWords(file, statement)));
  if (isModule && statements.length > 0) words.add(name);

  // A folder above the file may pass its names on, except where a folder is itself the module.
  const distances = candidates.map(({ file: { path, language } }) => {
    const names = language.folderScope ? dirname(path).split('/').slice(-1) : modulePath(path).reverse();
    return names.findIndex((each) => words.has(each));
  });
  const nearest = distances.reduce((best, each) => (each >= 0 && each < best ? each : best), Infinity);
  return candidates.filter((_, index) => distances[index] === nearest);
}

/** Whether Go code reaches a package by `name`: an import's alias, or else the end of its path. */
export function isPackageName(file: SourceFile, name: string): boolean {
  return file.importsOf(name).some((line) => {
    const [, alias, path = ''] = line.match(/(?:\b(?!import\b)(\w+)\s+)?"(.*?)(?:\/v\d+)?"/) ?? [];
    return alias ? alias === name : basename(path).split(/\W/).includes(name);
  });
}

/** What `name` is called where it comes from, by `import { other as name }` or `const { other: name } = require`. */
export function nameBeforeImport(file: SourceFile, name: string): string {
  const statements = file.importsOf(name).filter((text) => /\sas\s|: /.test(text));
  if (statements.length === 0) return name;

  const renaming = new RegExp(`([\\w$]+)(?:\\s+as|:)\\s+${escapeRegExp(name)}(?![\\w$])`);
  return statements.join('\n').match(renaming)?.[1] ?? name;
}

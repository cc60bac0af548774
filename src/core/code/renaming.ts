import { dirname, join } from 'node:path';
import { defaultExportOf } from './default-export.ts';
import { nameBeforeImport } from './imports.ts';
import { javascript, typescript } from './languages/javascript.ts';
import type { SourceFile } from './source-file.ts';
import type { SourceTree } from './source-tree.ts';

/** What a file's name for something stands for. */
export interface Origin {
  name: string;
  /** The module that exports it under that name, when imports were followed there. */
  home?: SourceFile;
}

const mostHops = 4;
const endings = [...typescript.extensions, ...javascript.extensions].flatMap((each) => [
  `.${each}`,
  `/index.${each}`,
]);

function moduleOf(tree: SourceTree, file: SourceFile, statement: string): SourceFile | undefined {
  const written = statement.match(/['"](\.[^'"]*)['"]/)?.[1];
  const stem = written && join(dirname(file.path), written).replace(/\.[cm]?[jt]sx?$|\/$/, '');
  if (!stem || stem.startsWith('..')) return undefined;

  const ending = endings.find((each) => tree.file(join(stem + each)));
  return ending === undefined ? undefined : tree.file(join(stem + ending));
}

/** The names that an import statement brings in or passes on. */
export function namesIn(statement: string): string[] {
  return statement.replace(/['"].*['"]/, '').match(/[\w$]+/g) ?? [];
}

/** Follows a name back through aliases and, in JavaScript, default imports and modules that pass it on. */
export function originOf(tree: SourceTree, file: SourceFile, local: string, hops = 0): Origin {
  const name = nameBeforeImport(file, local);
  const statement = file.importsOf(local).find((text) => namesIn(text).includes(local));
  if (file.language.family !== 'javascript' || !statement || hops === mostHops) return { name };

  const home = moduleOf(tree, file, statement);
  if (!home) return { name: name === 'default' ? local : name };

  const isDefault = name === 'default' || statement.match(/^\w+\s+(?:type\s+)?([\w$]+)/)?.[1] === local;
  const exported = isDefault ? defaultExportOf(home) : name;
  if (exported === undefined) return { name: local };

  const isPassedOn = isDefault ? exported !== 'default' : home.text.includes(`as ${name}`);
  return { home, ...(isPassedOn ? originOf(tree, home, exported, hops + 1) : { name: exported }) };
}

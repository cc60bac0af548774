import { basename } from 'node:path';
import { defaultExportOf } from './default-export.ts';
import type { CodeGraph } from './graph.ts';
import { namesIn } from './renaming.ts';
import type { Use } from './scanner/scanned.ts';
import type { SourceFile } from './source-file.ts';
import { wordOf } from './symbol.ts';

/** False for a name that is being assigned, or is a key, a parameter or a label. */
function isRead({ text }: SourceFile, { name, offset }: Use): boolean {
  const after = text.slice(offset + name.length, offset + name.length + 4);
  if (!/^\??:(?![:=])/.test(after)) return !/^\s*:?=(?![=>])/.test(after);

  const before = text.slice(Math.max(0, offset - 80), offset);
  return !/(?:[{(,;\n]|\b(?:const|let|var|mut|pub))\s*$/.test(before) || /\bcase [^:\n]*$/.test(before);
}

/** A word that every import of the module holds. */
function moduleWord({ path }: SourceFile): string {
  return wordOf(basename(path.replace(/(?:\/index)?\.\w+$/, '')));
}

/** What each file calls `name`. Those that import it by default, or from a module that renames it, never write it. */
async function localNames(
  graph: CodeGraph,
  name: string,
  homes: Set<SourceFile>,
): Promise<Map<SourceFile, Set<string>>> {
  const exporters = [...homes].filter((file) => defaultExportOf(file) === name);
  const words = new Set([name, ...exporters.map(moduleWord)]);
  const locals = new Map<SourceFile, Set<string>>();

  for (const word of words) {
    for (const file of await graph.filesWith(word)) {
      if (graph.tree.pace.isDue) await graph.tree.pace.rest();
      if (!file.mentions(word)) continue;

      const names = locals.get(file) ?? new Set([name]);
      locals.set(file, names);

      for (const statement of file.importsOf(word)) {
        for (const local of namesIn(statement)) {
          if (graph.origin(file, { name: local, isMember: false }).name !== name) continue;

          names.add(local);
          if (statement.startsWith('export')) words.add(local);
        }
      }
    }
  }
  return locals;
}

/** The places that call or read `name` under any of its aliases, by file. `homes` are the files that define it. */
export async function usesOf(
  graph: CodeGraph,
  name: string,
  homes: Set<SourceFile>,
): Promise<[SourceFile, Use[]][]> {
  return [...(await localNames(graph, name, homes))].map(([file, names]) => [
    file,
    [...names]
      .flatMap((each) => file.usesOf(each))
      .filter((use) => use.role === 'call' || (use.role === 'mention' && isRead(file, use))),
  ]);
}

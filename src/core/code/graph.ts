import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import { originalName } from './imports.ts';
import { type Resolution, resolveUse } from './resolve.ts';
import { isType } from './scanner/language.ts';
import type { Defined } from './site.ts';
import type { SourceFile, Use } from './source-file.ts';
import type { SourceTree } from './source-tree.ts';
import { fits, parseSymbol, wordOf } from './symbol.ts';

/** A search goes no deeper than a level with more functions than this, which no reply could show. */
export const widestLevel = 500;

interface Name {
  files: SourceFile[];
  /** With prototypes and the like. */
  all: Defined[];
  /** What a use can lead to: declarations only when the project has no body for the name. */
  targets: Defined[];
}

export function preferBodies(sites: Defined[]): Defined[] {
  const bodies = sites.filter(({ definition }) => !definition.declaration);
  return bodies.length > 0 ? bodies : sites;
}

/** The names that one query has looked up, and what their uses lead to. */
export class CodeGraph {
  private readonly names = new Map<string, Name>();

  constructor(
    readonly root: string,
    readonly tree: SourceTree,
  ) {}

  /** Must come before any other question about these names. */
  async load(names: Iterable<string>): Promise<void> {
    const wanted = [...new Set(names)].filter((name) => !this.names.has(name));
    if (wanted.length === 0) return;

    const found = await this.tree.filesWith(wanted.map(wordOf));
    for (const [index, name] of wanted.entries()) {
      const files = found[index] ?? [];
      const all: Defined[] = [];

      for (const file of files) {
        for (const definition of file.named(name)) {
          if (definition.kind !== 'impl' && definition.kind !== 'namespace') all.push({ file, definition });
        }
        if (this.tree.pace.isDue) await this.tree.pace.rest();
      }
      this.names.set(name, { files, all, targets: preferBodies(all) });
    }
  }

  filesWith(name: string): SourceFile[] {
    return this.names.get(name)?.files ?? [];
  }

  /** Every definition and declaration that fits a symbol as a caller wrote it. */
  async find(written: string): Promise<Defined[]> {
    const symbol = parseSymbol(this.root, written);
    await this.load([symbol.name]);

    const found = this.names.get(symbol.name)?.all.filter((site) => fits(symbol, site)) ?? [];
    if (found.length > 0 || written === symbol.name) return found;

    // A quoted key or a test's title may hold any punctuation.
    await this.load([written]);
    return this.names.get(written)?.all ?? [];
  }

  /** The definitions of a symbol that must have one. */
  async require(written: string): Promise<Defined[]> {
    const found = preferBodies(await this.find(written));
    if (found.length > 0) return found;

    const remediation = 'Names are exact, letter case included. search_code finds text by pattern.';
    throw new FoundryError('NOT_FOUND', `The project defines no ${quoted(written)}.`, remediation);
  }

  /** Calling a class leads to its initializer, where it has one. */
  resolve(file: SourceFile, use: Use): Resolution {
    const name = originalName(file, use);
    const found = resolveUse(file, use, this.names.get(name)?.targets ?? []);
    return use.role === 'call' ? { ...found, targets: found.targets.map(initializerOf) } : found;
  }

  /** What is run by calling a class. */
  constructorsOf(site: Defined): Defined[] {
    if (!isType(site.definition)) return [];

    const { name } = site.definition;
    const named = this.names.get(name)?.all ?? [];
    return [
      initializerOf(site),
      ...named.filter(
        ({ definition: { owner, parent } }) => owner?.endsWith(name) || parent === site.definition,
      ),
    ];
  }
}

function initializerOf(site: Defined): Defined {
  const { file } = site;
  const definition = file
    .named(file.language.initializer ?? '')
    .find(({ parent, declaration }) => parent === site.definition && !declaration);

  return definition ? { file, definition } : site;
}

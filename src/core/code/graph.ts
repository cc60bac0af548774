import { groupBy } from '../../platform/collections.ts';
import { FoundryError } from '../../platform/errors.ts';
import { listSome, quoted } from '../../platform/text.ts';
import { constructorsOf } from './constructors.ts';
import { type Origin, originOf } from './renaming.ts';
import { type Resolution, resolveUse } from './resolve.ts';
import { isType } from './scanner/language.ts';
import type { Use } from './scanner/scanned.ts';
import { type Defined, labelOf } from './site.ts';
import type { SourceFile } from './source-file.ts';
import type { SourceTree } from './source-tree.ts';
import { fits, mayFit, parseSymbol, wordOf } from './symbol.ts';
import { preferBodies, Targets } from './targets.ts';

/** A search goes no deeper than a level with more functions than this, which no reply could show. */
export const widestLevel = 500;

interface Name {
  /** With prototypes and the like. */
  all: Defined[];
  /** By family of languages. */
  targets: Map<string, Targets>;
}

/** The names that one query has looked up, and what their uses lead to. */
export class CodeGraph {
  private readonly names = new Map<string, Name>();
  private readonly holders = new Map<string, string[]>();
  private readonly origins = new Map<SourceFile, Map<string, Origin>>();

  constructor(
    readonly root: string,
    readonly tree: SourceTree,
  ) {}

  /** Must come before any other question about these names. */
  async load(names: Iterable<string>): Promise<void> {
    const wanted = [...new Set(names)].filter((name) => !this.names.has(name));
    await this.search(wanted);

    for (const name of wanted) {
      const all = await this.definitionsIn(await this.filesWith(name), name);
      const families = [...groupBy(all, ({ file }) => file.language.family)];
      const targets = new Map(families.map(([family, sites]) => [family, new Targets(sites)]));
      this.names.set(name, { all, targets });
    }
  }

  /** The files that may hold a name, under `folder` if one is given. */
  async filesWith(name: string, folder?: string): Promise<SourceFile[]> {
    await this.search([name]);

    const paths = this.holders.get(name) ?? [];
    return this.tree.filesAt(folder ? paths.filter((path) => `/${path}/`.includes(`/${folder}/`)) : paths);
  }

  named(name: string): Defined[] {
    return this.names.get(name)?.all ?? [];
  }

  /** What a use stands for, which is its own name unless an import has renamed it. */
  origin(file: SourceFile, { name, isMember }: Pick<Use, 'name' | 'isMember'>): Origin {
    if (isMember || file.importsOf(name).length === 0) return { name };

    const known = this.origins.get(file) ?? new Map<string, Origin>();
    const origin = known.get(name) ?? originOf(this.tree, file, name);
    this.origins.set(file, known.set(name, origin));
    return origin;
  }

  /** Every definition and declaration that fits a symbol as a caller wrote it. */
  async find(written: string): Promise<Defined[]> {
    const symbol = parseSymbol(this.root, written);
    const files = (await this.filesWith(symbol.name, symbol.path)).filter((file) => mayFit(symbol, file));
    const found = (await this.definitionsIn(files, symbol.name)).filter((site) => fits(symbol, site));
    if (found.length > 0 || written === symbol.name) return found;

    // A quoted key or a test's title may hold any punctuation.
    await this.load([written]);
    return this.named(written);
  }

  /** The definitions of a symbol that must have one. */
  async require(written: string): Promise<Defined[]> {
    const found = preferBodies(await this.find(written));
    if (found.length > 0) return found;

    const remediation =
      (await this.adviceFor(written)) ??
      'Names are exact, letter case included. search_code finds text by pattern.';
    throw new FoundryError('NOT_FOUND', `The project defines no ${quoted(written)}.`, remediation);
  }

  /** For a symbol that was not found, what its name alone would find. */
  async adviceFor(written: string): Promise<string | undefined> {
    const { name } = parseSymbol(this.root, written);
    const namesakes = name === written ? [] : preferBodies(await this.find(name));
    if (namesakes.length === 0) return undefined;

    return `Did you mean ${quoted(name)}? It finds ${listSome(namesakes.map(labelOf), 3)}.`;
  }

  /** Calling a class leads to its initializer, where it has one. */
  resolve(file: SourceFile, use: Use): Resolution {
    const { name, home } = this.origin(file, use);
    const all = this.names.get(name)?.targets.get(file.language.family)?.seenFrom(file) ?? [];
    const atHome = home ? all.filter((each) => each.file === home && !each.definition.parent) : [];
    const imported = name === use.name ? all : all.filter((each) => each.file !== file);

    const found = resolveUse(file, use, atHome.length > 0 ? atHome : imported);
    if (use.role !== 'call' || !found.targets.some(({ definition }) => isType(definition))) return found;

    const runByCalling = (target: Defined): Defined[] => {
      const constructors = constructorsOf(target, all);
      return constructors.length > 0 ? constructors : [target];
    };
    const targets = [...new Set(found.targets.flatMap(runByCalling))];
    return { ...found, targets, ambiguous: found.ambiguous || targets.length > 1 };
  }

  /** What a use of a site may resolve to: itself, a declaration's bodies, and a type's constructors. */
  standingFor(site: Defined): Defined[] {
    const { name, declaration } = site.definition;
    const targets = this.names.get(name)?.targets.get(site.file.language.family);
    const bodies = declaration && targets ? targets.bodiesOf(site) : [];

    return [site, ...bodies].flatMap((each) => [each, ...constructorsOf(each, this.named(name))]);
  }

  private async search(names: string[]): Promise<void> {
    const wanted = names.filter((name) => !this.holders.has(name));
    if (wanted.length === 0) return;

    const found = await this.tree.pathsWith(wanted.map(wordOf));
    for (const [index, name] of wanted.entries()) this.holders.set(name, found[index] ?? []);
  }

  private async definitionsIn(files: SourceFile[], name: string): Promise<Defined[]> {
    const all: Defined[] = [];

    for (const file of files) {
      for (const definition of file.named(name)) {
        if (definition.kind !== 'impl' && definition.kind !== 'namespace') all.push({ file, definition });
      }
      if (this.tree.pace.isDue) await this.tree.pace.rest();
    }
    return all;
  }
}

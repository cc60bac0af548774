import { basename } from 'node:path';
import { groupBy } from '../../platform/collections.ts';
import { containerOf } from './scanner/definitions.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { modulePath } from './symbol.ts';

function isPythonStub({ file: { language } }: Defined): boolean {
  return language.isStub === true && language.family === 'python';
}

/**
 * Declarations count only where there is no body. A Python stub may be all that there is of a compiled module,
 * so it gives way only to a body in a module or package of its own name.
 */
export function preferBodies(sites: Defined[]): Defined[] {
  const bodies = sites.filter(({ definition }) => !definition.declaration);
  if (bodies.length === 0) return sites;

  const stubs = sites.filter(isPythonStub);
  if (stubs.length === 0) return bodies;

  const modules = new Set(bodies.flatMap(({ file }) => modulePath(file.path)));
  return [...bodies, ...stubs.filter(({ file }) => !modules.has(modulePath(file.path).at(-1) ?? ''))];
}

function isPrivate({ file, definition }: Defined): boolean {
  return definition.kind !== 'method' && file.keepsToItself(definition);
}

/** The definitions of one name, in one family of languages, that a use can lead to. */
export class Targets {
  private readonly shared: Defined[];
  /** Thousands of files may each have a static function of this name, so a use does not look through them. */
  private readonly privateByFileName: Map<string, Defined[]>;

  constructor(sites: Defined[]) {
    const targets = preferBodies(sites);
    this.shared = targets.filter((site) => !isPrivate(site));
    this.privateByFileName = groupBy(targets.filter(isPrivate), ({ file }) => basename(file.path));
  }

  seenFrom(file: SourceFile): Defined[] {
    if (this.privateByFileName.size === 0) return this.shared;

    const privateTo = (name: string): Defined[] => this.privateByFileName.get(name) ?? [];
    const own = privateTo(basename(file.path)).filter((site) => site.file === file);
    const included = [...file.includedSources].flatMap(privateTo).filter((site) => site.file !== file);
    return [...this.shared, ...own, ...included];
  }

  /** The targets that have taken the place of a declaration. */
  bodiesOf({ file, definition }: Defined): Defined[] {
    const alike = this.seenFrom(file).filter(
      (site) => containerOf(site.definition) === containerOf(definition),
    );
    if (alike.some((site) => site.definition === definition)) return [];

    const stemOf = ({ path }: SourceFile): string => path.replace(/(?:\.d)?\.\w+$/, '');
    const beside = alike.filter((site) => stemOf(site.file) === stemOf(file));
    return beside.length > 0 ? beside : alike;
  }
}

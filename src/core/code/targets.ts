import { basename } from 'node:path';
import { groupBy } from '../../platform/collections.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';

/** Declarations count only where there is no body. */
export function preferBodies(sites: Defined[]): Defined[] {
  const bodies = sites.filter(({ definition }) => !definition.declaration);
  return bodies.length > 0 ? bodies : sites;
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
}

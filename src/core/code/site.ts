import type { Definition } from './scanner/definitions.ts';
import type { SourceFile } from './source-file.ts';

/** A definition in its file or, without one, the file's top level. */
export interface Site {
  file: SourceFile;
  definition?: Definition;
}

export type Defined = Required<Site>;

/** The same object for the same site, for sets and maps. */
export function keyOf({ file, definition }: Site): object {
  return definition ?? file;
}

export function nameOf({ file, definition }: Site): string {
  return definition ? file.qualifiedName(definition) : '(top level)';
}

export function lineOf({ file, definition }: Defined): number {
  return file.lineAt(definition.nameStart);
}

/** For example `Parser.read src/parser.ts:12`. */
export function labelOf(site: Site): string {
  const { file, definition } = site;
  return `${nameOf(site)} ${file.path}${definition ? `:${lineOf({ file, definition })}` : ''}`;
}

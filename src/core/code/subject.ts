import type { CodeGraph } from './graph.ts';
import { type Defined, labelOf } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { parseSymbol } from './symbol.ts';
import { preferBodies } from './targets.ts';

/** A name with no definition to point at: a library's function, a constant, or one that was just removed. */
export interface Bare {
  name: string;
  /** The file that has or had it, when that is known. */
  home?: SourceFile;
  isPrivate?: boolean;
}

/** What callers are sought for. */
export type Subject = Defined | Bare;

export function isDefined(subject: Subject): subject is Defined {
  return 'file' in subject;
}

export function homeOf(subject: Subject): SourceFile | undefined {
  return isDefined(subject) ? subject.file : subject.home;
}

export function subjectLabel(subject: Subject): string {
  return isDefined(subject) ? labelOf(subject) : subject.name;
}

/** The names by which code can use it. */
export function namesOf(subject: Subject): string[] {
  if (!isDefined(subject)) return [subject.name];

  const { name, parent, kind } = subject.definition;
  if (kind === 'test' || kind === 'namespace') return [];
  return name === subject.file.language.initializer && parent ? [name, parent.name] : [name];
}

export async function subjectsOf(graph: CodeGraph, written: string): Promise<Subject[]> {
  const { name, path } = parseSymbol(graph.root, written);
  const found = preferBodies(await graph.find(written));
  if (found.length > 0) return found;

  // `os.getenv` is a library's, but `Typo.read` should not quietly stand for every `read`.
  return path || (await graph.find(name)).length > 0 ? graph.require(written) : [{ name }];
}

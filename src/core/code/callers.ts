import { dirname } from 'node:path';
import { type CodeGraph, preferBodies, widestLevel } from './graph.ts';
import { aliasesOf } from './imports.ts';
import { type Defined, keyOf, type Site } from './site.ts';
import type { SourceFile, Use } from './source-file.ts';
import { parseSymbol } from './symbol.ts';

/** A name with no definition to point at: a library's function, a constant, or one that was just removed. */
export interface Bare {
  name: string;
  /** The file that has or had it, when that is known. */
  home?: SourceFile;
  isPrivate?: boolean;
}

export type Subject = Defined | Bare;

export interface Caller {
  site: Site;
  /** What it uses. */
  of: Subject;
  offsets: number[];
  depth: number;
  /** This edge, or one between it and the start, may lead elsewhere. */
  ambiguous: boolean;
  /** It names its subject without calling it, as when passing a callback or using a type. */
  reference: boolean;
}

export async function subjectsOf(graph: CodeGraph, written: string): Promise<Subject[]> {
  const { name, path } = parseSymbol(graph.root, written);
  const found = preferBodies(await graph.find(written));
  if (found.length > 0) return found;

  // `os.getenv` is a library's, but `Typo.read` should not quietly stand for every `read`.
  const isDefined = (await graph.find(name)).length > 0;
  return path || isDefined ? graph.require(written) : [{ name }];
}

function namesOf(subject: Subject): string[] {
  if ('name' in subject) return [subject.name];

  const { name, parent, kind } = subject.definition;
  if (kind === 'test' || kind === 'namespace') return [];
  return name === subject.file.language.initializer && parent ? [name, parent.name] : [name];
}

/** False for a name that is being assigned, or is a key, a parameter or a label. */
function isRead({ text }: SourceFile, { name, offset }: Use): boolean {
  const after = text.slice(offset + name.length, offset + name.length + 4);
  if (!/^\??:(?![:=])/.test(after)) return !/^\s*:?=(?![=>])/.test(after);

  const before = text.slice(Math.max(0, offset - 80), offset);
  return !/(?:[{(,;\n]|\b(?:const|let|var|mut|pub))\s*$/.test(before) || /\bcase [^:\n]*$/.test(before);
}

function usesIn(file: SourceFile, name: string): Use[] {
  return [...new Set([name, ...aliasesOf(file, name)])]
    .flatMap((each) => file.usesOf(each))
    .filter((use) => use.role === 'call' || (use.role === 'mention' && isRead(file, use)));
}

function canReach(file: SourceFile, use: Use, { name, home, isPrivate }: Bare): boolean {
  if (!home || home.path === file.path) return true;
  if (isPrivate || home.language.family !== file.language.family) return false;
  if (use.isMember || file.language.implicitThis) return true;

  if (file.language.folderScope) return dirname(file.path) === dirname(home.path);
  return file.importsOf(name).length > 0 || file.importsOf('*').length > 0;
}

/** Keeps one entry for all the like uses that one site makes of one subject. */
function record(bySite: Map<object, Caller[]>, caller: Caller): void {
  const { site, of, ambiguous, reference, offsets } = caller;
  const entries = bySite.get(keyOf(site)) ?? [];
  const like = entries.find(
    (each) => each.of === of && each.ambiguous === ambiguous && each.reference === reference,
  );

  if (like) like.offsets.push(...offsets);
  else entries.push(caller);
  bySite.set(keyOf(site), entries);
}

async function directCallers(graph: CodeGraph, subjects: Subject[], depth: number): Promise<Caller[]> {
  const names = new Set(subjects.flatMap(namesOf));
  await graph.load(names);

  const wanted = new Map<object, Subject>();
  for (const subject of subjects.filter((each) => 'file' in each)) {
    for (const site of [...graph.constructorsOf(subject), subject]) wanted.set(keyOf(site), subject);
  }

  const bySite = new Map<object, Caller[]>();
  for (const name of names) {
    const bare = subjects.filter((each): each is Bare => 'name' in each && each.name === name);

    for (const file of graph.filesWith(name)) {
      if (graph.tree.pace.isDue) await graph.tree.pace.rest();

      for (const use of usesIn(file, name)) {
        const { targets, ambiguous } = graph.resolve(file, use);
        const target = targets.find((each) => wanted.has(keyOf(each)));
        const isOpen = ambiguous || targets.length === 0;
        const of = target
          ? wanted.get(keyOf(target))
          : bare.find((each) => isOpen && canReach(file, use, each));

        const site = { file, definition: file.definitionAt(use.offset) };
        const reference = use.role !== 'call';
        const namesItself = reference && target !== undefined && site.definition === target.definition;
        if (of && !namesItself)
          record(bySite, { site, of, offsets: [use.offset], depth, ambiguous, reference });
      }
    }
  }
  return [...bySite.values()].flat();
}

export interface Reach {
  callers: Caller[];
  /** The last level holds functions whose own callers were not looked for. */
  continues: boolean;
  /** The search stopped before `depth` because a level was too wide. */
  tooWide: boolean;
}

/** Callers, and theirs, down to `depth` levels. In each level the sure calls come first. */
export async function reachBack(graph: CodeGraph, start: Subject[], depth: number): Promise<Reach> {
  const seen = new Set(start.filter((each) => 'file' in each).map(keyOf));
  const doubtful = new Set<Subject>();
  let callers: Caller[] = [];
  let subjects = start;

  for (let level = 1; level <= depth && subjects.length > 0; level++) {
    if (level > 1 && subjects.length > widestLevel) return { callers, continues: true, tooWide: true };

    const found = await directCallers(graph, subjects, level);
    for (const caller of found) caller.ambiguous ||= doubtful.has(caller.of);
    found.sort(
      (a, b) => Number(a.ambiguous) - Number(b.ambiguous) || Number(a.reference) - Number(b.reference),
    );
    callers = callers.concat(found);

    subjects = [];
    for (const { site, ambiguous } of found) {
      const { file, definition } = site;
      if (!definition || seen.has(definition) || namesOf({ file, definition }).length === 0) continue;

      const subject = { file, definition };
      seen.add(definition);
      subjects.push(subject);
      if (ambiguous) doubtful.add(subject);
    }
  }
  return { callers, continues: subjects.length > 0, tooWide: false };
}

import { dirname } from 'node:path';
import { isInHeading, overridesAmong } from './bases.ts';
import { type CodeGraph, widestLevel } from './graph.ts';
import { inImportedModule } from './imports.ts';
import { isParameter, mayDispatch } from './resolve.ts';
import { containerOf } from './scanner/definitions.ts';
import { isType } from './scanner/language.ts';
import type { Use } from './scanner/scanned.ts';
import { type Defined, keyOf, type Site } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { parseSymbol } from './symbol.ts';
import { preferBodies } from './targets.ts';
import { usesOf } from './uses.ts';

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

function homeOf(subject: Subject): SourceFile | undefined {
  return 'file' in subject ? subject.file : subject.home;
}

function namesOf(subject: Subject): string[] {
  if ('name' in subject) return [subject.name];

  const { name, parent, kind } = subject.definition;
  if (kind === 'test' || kind === 'namespace') return [];
  return name === subject.file.language.initializer && parent ? [name, parent.name] : [name];
}

function canReach(file: SourceFile, use: Use, { name, home, isPrivate }: Bare): boolean {
  if (!home || home.path === file.path) return true;
  if (isPrivate || home.language.family !== file.language.family) return false;
  if (use.isMember || file.language.implicitThis) return true;

  if (file.language.folderScope) return dirname(file.path) === dirname(home.path);
  return file.importsOf(name).length > 0 || file.importsOf('*').length > 0;
}

/** Whether a use may be of something else than what `home` has or had, as `json.load` is. */
function mayBeNamesake(file: SourceFile, use: Use, { home }: Bare): boolean {
  if (!home) return false;
  if (!use.isMember) return isParameter(file, use);

  const { receiver, link } = file.accessOf(use);
  if (link === '::' || home.path === file.path) return false;
  return inImportedModule(file, receiver, [{ file: home }], true).length === 0;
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

function isConstructor({ file, definition }: Defined): boolean {
  return definition.name === file.language.initializer || definition.name === containerOf(definition);
}

/** Whether naming a type here runs its constructor with no call to show for it, as a subclass or `Type value;` does. */
function impliesConstruction(file: SourceFile, { name, offset }: Use): boolean {
  const after = file.text.slice(offset + name.length, offset + name.length + 80);
  const makesValue = file.language.typeComesFirst && /^\s*(?:>\s*\(|\{|\w+\s*[;=[])/.test(after);
  return makesValue || isInHeading(file, offset);
}

/** The subjects, by the definitions that a use may resolve to. */
interface Wanted {
  direct: Map<object, Subject>;
  /** By the method that they override. */
  overrides: Map<object, Defined[]>;
  /** By the type that they construct. */
  constructors: Map<object, Subject>;
}

async function wantedFor(graph: CodeGraph, subjects: Defined[]): Promise<Wanted> {
  const direct = new Map<object, Subject>();
  const constructors = new Map<object, Subject>();

  for (const subject of subjects) {
    for (const site of [...graph.constructorsOf(subject), subject]) direct.set(keyOf(site), subject);
    if (!isConstructor(subject)) continue;

    const { parent, owner } = subject.definition;
    const types = owner
      ? graph
          .named(subject.definition.name)
          .map(({ definition }) => definition)
          .filter(isType)
      : [parent];
    for (const type of types) if (type) constructors.set(type, subject);
  }
  return { direct, constructors, overrides: await overridesAmong(graph, subjects) };
}

/** The subject that a use reaches through one of its targets, and whether only an override does. */
function reached(
  wanted: Wanted,
  file: SourceFile,
  use: Use,
  targets: Defined[],
): [Subject | undefined, boolean] {
  const direct = targets.find((each) => wanted.direct.has(keyOf(each)));
  if (direct) return [wanted.direct.get(keyOf(direct)), false];

  const type = targets.find((each) => wanted.constructors.has(keyOf(each)));
  if (type && impliesConstruction(file, use)) return [wanted.constructors.get(keyOf(type)), false];

  const base = targets.find((each) => wanted.overrides.has(keyOf(each)) && mayDispatch(file, use, each));
  return [base && wanted.overrides.get(keyOf(base))?.[0], base !== undefined];
}

async function directCallers(graph: CodeGraph, subjects: Subject[], depth: number): Promise<Caller[]> {
  const names = new Set(subjects.flatMap(namesOf));
  await graph.load(names);

  const defined = subjects.filter((each) => 'file' in each);
  const wanted = await wantedFor(graph, defined);
  const homes = new Set(subjects.flatMap((each) => homeOf(each) ?? []));
  const bySite = new Map<object, Caller[]>();

  for (const name of names) {
    const bare = subjects.filter((each): each is Bare => 'name' in each && each.name === name);

    for (const [file, uses] of await usesOf(graph, name, homes)) {
      if (graph.tree.pace.isDue) await graph.tree.pace.rest();

      for (const use of uses) {
        const found = graph.resolve(file, use);
        const [subject, isOverride] = reached(wanted, file, use, found.targets);
        const isOpen = found.ambiguous || found.targets.length === 0;
        const of = subject ?? bare.find((each) => isOpen && canReach(file, use, each));
        if (!of) continue;

        const site = { file, definition: file.definitionAt(use.offset) };
        const reference = use.role !== 'call';
        if (
          reference &&
          subject &&
          found.targets.some(
            ({ definition }) => definition === site.definition && wanted.direct.has(definition),
          )
        )
          continue;

        const ambiguous = found.ambiguous || isOverride || ('name' in of && mayBeNamesake(file, use, of));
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
  const homes = start.map(homeOf);
  if (homes.every((home) => home !== undefined)) graph.tree.keepTo(homes);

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

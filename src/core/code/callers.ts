import { dirname } from 'node:path';
import { overridesAmong } from './bases.ts';
import { impliesConstruction, isConstructor } from './constructors.ts';
import { type CodeGraph, widestLevel } from './graph.ts';
import { inImportedModule } from './imports.ts';
import { isParameter, mayDispatch } from './resolve.ts';
import { isType } from './scanner/language.ts';
import type { Use } from './scanner/scanned.ts';
import { type Defined, keyOf, type Site } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { type Bare, homeOf, isDefined, namesOf, type Subject } from './subject.ts';
import { usesOf } from './uses.ts';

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
    for (const site of graph.standingFor(subject)) {
      if (!subject.definition.declaration || !direct.has(keyOf(site))) direct.set(keyOf(site), subject);
    }
    if (!isConstructor(subject)) continue;

    const { name, parent, owner } = subject.definition;
    const types = owner ? graph.named(name).map(({ definition }) => definition) : [parent];
    for (const type of types) if (type && (!owner || isType(type))) constructors.set(type, subject);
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

/** What a use is a use of, among the wanted definitions and the bare names, if anything. */
function edgeOf(
  graph: CodeGraph,
  wanted: Wanted,
  bare: Bare[],
  file: SourceFile,
  use: Use,
): Pick<Caller, 'of' | 'ambiguous'> | undefined {
  const { targets, ambiguous } = graph.resolve(file, use);
  const [subject, isOverride] = reached(wanted, file, use, targets);

  if (subject) {
    // Inside a definition, only a call of its own name counts.
    const around = use.role === 'call' ? undefined : file.definitionAt(use.offset);
    const namesItself =
      around && wanted.direct.has(around) && targets.some(({ definition }) => definition === around);
    return namesItself ? undefined : { of: subject, ambiguous: ambiguous || isOverride };
  }

  const of = ambiguous || targets.length === 0 ? bare.find((each) => canReach(file, use, each)) : undefined;
  return of && { of, ambiguous: ambiguous || mayBeNamesake(file, use, of) };
}

async function directCallers(graph: CodeGraph, subjects: Subject[], depth: number): Promise<Caller[]> {
  const names = new Set(subjects.flatMap(namesOf));
  await graph.load(names);

  const wanted = await wantedFor(graph, subjects.filter(isDefined));
  const homes = new Set(subjects.flatMap((each) => homeOf(each) ?? []));
  const bySite = new Map<object, Caller[]>();

  for (const name of names) {
    const bare = subjects.filter((each): each is Bare => !isDefined(each) && each.name === name);

    for (const [file, uses] of await usesOf(graph, name, homes)) {
      if (graph.tree.pace.isDue) await graph.tree.pace.rest();

      for (const use of uses) {
        const edge = edgeOf(graph, wanted, bare, file, use);
        if (!edge) continue;

        const site = { file, definition: file.definitionAt(use.offset) };
        record(bySite, { site, offsets: [use.offset], depth, reference: use.role !== 'call', ...edge });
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

  const seen = new Set(start.filter(isDefined).map(keyOf));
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

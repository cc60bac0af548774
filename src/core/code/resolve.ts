import { dirname } from 'node:path';
import { type Definition, enclosingFunction } from './scanner/definitions.ts';
import { isFunction, isType } from './scanner/language.ts';
import type { Defined } from './site.ts';
import type { SourceFile, Use } from './source-file.ts';
import { modulePath } from './symbol.ts';

/** The definitions that a use may mean. It is ambiguous if there are several, or if it may mean none of them. */
export interface Resolution {
  targets: Defined[];
  ambiguous: boolean;
}

const none: Resolution = { targets: [], ambiguous: false };
const ownReceiver = /^(?:self|this|Self|cls)$/;

function sure(targets: Defined[]): Resolution | undefined {
  return targets.length > 0 ? { targets, ambiguous: targets.length > 1 } : undefined;
}

function unsure(targets: Defined[]): Resolution {
  return { targets, ambiguous: targets.length > 0 };
}

function containerOf({ owner, parent }: Definition): string | undefined {
  return owner?.split('::').at(-1) ?? parent?.name;
}

function enclosingMethod(definition: Definition | undefined): Definition | undefined {
  return !definition || definition.kind === 'method' ? definition : enclosingMethod(definition.parent);
}

function isVisible(file: SourceFile, { offset }: Use, { file: home, definition }: Defined): boolean {
  if (definition.kind === 'method') return true;

  const around = enclosingFunction(definition);
  if (around && !definition.owner) return home === file && around.start <= offset && offset < around.end;
  if (home === file || !home.language.fileLocal || !/\.c(?:c|pp|xx)?$/i.test(home.path)) return true;
  return (
    !home.language.fileLocal.test(home.signature(definition)) ||
    file.text.includes(`${home.path.split('/').at(-1)}"`)
  );
}

/** The candidates whose module is named by the import that brings `name` into the file. */
function imported(file: SourceFile, name: string, candidates: Defined[]): Defined[] {
  const words = new Set(file.importsOf(name).flatMap((statement) => statement.match(/[\w$-]+/g) ?? []));
  const distanceOf = ({ file: { path, language } }: Defined): number =>
    modulePath(language.folderScope ? dirname(path) : path)
      .reverse()
      .findIndex((part) => words.has(part));

  const distances = candidates.map(distanceOf);
  const nearest = distances.reduce(
    (best, each) => (each >= 0 && each < best ? each : best),
    Number.POSITIVE_INFINITY,
  );
  return candidates.filter((_, index) => distances[index] === nearest);
}

function ownMethods(file: SourceFile, use: Use, candidates: Defined[]): Resolution | undefined {
  const method = enclosingMethod(file.definitionAt(use.offset));
  const container = method && containerOf(method);
  const own = candidates.filter(({ definition }) => container && containerOf(definition) === container);

  return sure(own.filter((each) => each.file === file)) ?? sure(own);
}

function resolvePlain(file: SourceFile, use: Use, candidates: Defined[]): Resolution {
  const { implicitThis, folderScope } = file.language;
  const own = implicitThis && ownMethods(file, use, candidates);
  if (own) return own;

  const free = candidates.filter(
    ({ definition }) => definition.kind !== 'method' || containerOf(definition) === definition.name,
  );
  const here = free.filter((each) => each.file === file);
  const local = sure(here.filter(({ definition }) => enclosingFunction(definition))) ?? sure(here);
  if (local) return local;

  if (folderScope) return sure(free.filter((each) => dirname(each.file.path) === dirname(file.path))) ?? none;
  if (implicitThis) {
    const mayInherit = use.role === 'call' && enclosingMethod(file.definitionAt(use.offset));
    return sure(free) ?? (mayInherit ? unsure(candidates) : none);
  }

  const imports = file.importsOf(use.name);
  if (imports.length === 0 && use.role !== 'call' && file.importsOf('*').length === 0) return none;

  const isFromProject = imports.some((statement) =>
    /['"][.~]|['"]@\/|from \.|\b(?:crate|super)::/.test(statement),
  );
  const named = sure(imported(file, imports.length > 0 ? use.name : '*', free));
  return named ?? (isFromProject ? sure(free) : undefined) ?? unsure(free);
}

function isOwnReceiver(file: SourceFile, use: Use, receiver: string): boolean {
  if (!file.language.folderScope) return ownReceiver.test(receiver);

  const method = enclosingMethod(file.definitionAt(use.offset));
  return method !== undefined && file.text.startsWith(`func (${receiver} `, method.start);
}

function resolveMember(
  file: SourceFile,
  use: Use,
  candidates: Defined[],
  receiver: string,
  link: string,
): Resolution {
  const { commonMethods, folderScope, separator } = file.language;
  if (use.role !== 'call' && separator === '::' && link !== '::') return none;

  const free = candidates.filter(({ definition }) => definition.kind !== 'method');
  const methods = candidates.filter(({ definition }) => definition.kind === 'method');
  const known =
    (isOwnReceiver(file, use, receiver) ? ownMethods(file, use, candidates) : undefined) ??
    sure(candidates.filter(({ definition }) => containerOf(definition) === receiver)) ??
    (link === separator ? sure(imported(file, receiver, free)) : undefined);
  if (known) return known;

  if (link === '::') {
    const inModule = sure(free.filter((each) => modulePath(each.file.path).at(-1) === receiver));
    if (inModule || receiver === 'std' || commonMethods.has(use.name)) return inModule ?? none;
    return /^(?:crate|super|)$/.test(receiver) ? (sure(free) ?? none) : unsure(candidates);
  }

  if (folderScope && file.importsOf(receiver).length > 0) return none;
  if (methods.length === 0) return use.role === 'call' && !folderScope ? unsure(free) : none;
  return {
    targets: methods,
    ambiguous: methods.length > 1 || use.role !== 'call' || commonMethods.has(use.name),
  };
}

/** A struct and a function may share a name, as a class and its constructors do. */
function ofFittingKind(use: Use, candidates: Defined[]): Defined[] {
  const fitting = candidates.filter(({ definition }) =>
    (use.role === 'call' ? isFunction : isType)(definition),
  );
  return fitting.length > 0 ? fitting : candidates;
}

/** Narrows the definitions of a name by what the text around a use shows. It knows no types. */
export function resolveUse(file: SourceFile, use: Use, named: Defined[]): Resolution {
  const visible = named.filter(
    (each) => each.file.language.family === file.language.family && isVisible(file, use, each),
  );
  if (visible.length === 0) return none;

  const { receiver, link } = file.accessOf(use);
  const { targets, ambiguous } = link
    ? resolveMember(file, use, visible, receiver, link)
    : resolvePlain(file, use, visible);

  const fitting = ofFittingKind(use, targets);
  return { targets: fitting, ambiguous: fitting.length < targets.length ? fitting.length > 1 : ambiguous };
}

import { dirname } from 'node:path';
import { isNamedAfterType } from './constructors.ts';
import { inImportedModule, isImportedFromProject, isPackageName, nameBeforeImport } from './imports.ts';
import { containerOf, type Definition, enclosingFunction } from './scanner/definitions.ts';
import { isFunction, isType } from './scanner/language.ts';
import type { Use } from './scanner/scanned.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';
import { modulePath } from './symbol.ts';

/** The definitions that a use may mean. */
export interface Resolution {
  targets: Defined[];
  /** There are several, or it may mean none of them. */
  ambiguous: boolean;
  /** It more likely means a library's function of that name, as with `list.push`. */
  unlikely?: boolean;
}

const none: Resolution = { targets: [], ambiguous: false };

function sure(targets: Defined[]): Resolution | undefined {
  return targets.length > 0 ? { targets, ambiguous: targets.length > 1 } : undefined;
}

function unsure(targets: Defined[], unlikely = false): Resolution {
  return { targets, ambiguous: targets.length > 0, unlikely };
}

function methodAround(file: SourceFile, { offset }: Use): Definition | undefined {
  let definition = file.definitionAt(offset);
  while (definition && definition.kind !== 'method') definition = definition.parent;
  return definition;
}

function isVisible(file: SourceFile, { offset }: Use, { file: home, definition }: Defined): boolean {
  if (definition.kind === 'method') return true;

  const around = enclosingFunction(definition);
  return !around || !!definition.owner || (home === file && around.start <= offset && offset < around.end);
}

function ownMethods(file: SourceFile, use: Use, candidates: Defined[]): Resolution | undefined {
  const method = methodAround(file, use);
  const container = method && containerOf(method);
  if (!container) return undefined;

  const own = candidates.filter(({ definition }) => containerOf(definition) === container);

  return sure(own.filter((each) => each.file === file)) ?? sure(own);
}

function inheritedMethods(file: SourceFile, use: Use, candidates: Defined[]): Resolution | undefined {
  const type = methodAround(file, use)?.parent;
  const bases = new Set(type && file.signature(type).match(/[\w$]+/g));
  bases.delete(type?.name ?? '');

  return sure(candidates.filter(({ definition }) => bases.has(containerOf(definition) ?? '')));
}

/** Where a name must be imported. A package's name can be a file's by chance, so only a relative path is sure. */
function resolveImported(file: SourceFile, use: Use, free: Defined[]): Resolution {
  const name = file.importsOf(use.name).length > 0 ? use.name : '*';
  if (file.importsOf(name).length === 0) return use.role === 'call' ? unsure(free) : none;

  const named = inImportedModule(file, name, free);
  const elsewhere = name === '*' ? unsure(free) : (sure(free) ?? none);
  if (isImportedFromProject(file, name)) return sure(named) ?? elsewhere;
  if (named.length === 0) return unsure(free, name !== '*');
  return file.language.family === 'javascript' ? unsure(named) : (sure(named) ?? none);
}

function resolvePlain(file: SourceFile, use: Use, candidates: Defined[]): Resolution {
  const { implicitThis, folderScope } = file.language;
  const own = implicitThis && ownMethods(file, use, candidates);
  if (own) return own;

  const free = candidates.filter(
    ({ definition }) => definition.kind !== 'method' || isNamedAfterType(definition),
  );
  const here = free.filter((each) => each.file === file);
  const local = sure(here.filter(({ definition }) => enclosingFunction(definition))) ?? sure(here);
  if (local) return local;

  if (folderScope) return sure(free.filter((each) => dirname(each.file.path) === dirname(file.path))) ?? none;
  if (!implicitThis) return resolveImported(file, use, free);

  const mayInherit = use.role === 'call' && methodAround(file, use);
  return sure(free) ?? (mayInherit ? (inheritedMethods(file, use, candidates) ?? unsure(candidates)) : none);
}

function isOwnReceiver(file: SourceFile, use: Use, receiver: string): boolean {
  if (!file.language.folderScope) return /^(?:self|this|Self|cls)$/.test(receiver);

  const method = methodAround(file, use);
  return method !== undefined && file.text.startsWith(`func (${receiver} `, method.start);
}

/** Whether anything in the file suggests that it handles values of the method's type. */
function knowsType(file: SourceFile, { file: home, definition }: Defined): boolean {
  if (home === file || (file.language.folderScope && dirname(home.path) === dirname(file.path))) return true;

  const type = containerOf(definition);
  return type !== undefined && file.mentions(type);
}

/** A member of a value whose type is not written beside it. */
function resolveOnValue(file: SourceFile, use: Use, candidates: Defined[]): Resolution {
  const { commonMethods, folderScope } = file.language;
  const methods = candidates.filter(({ definition }) => definition.kind === 'method');
  const [method, other] = methods;

  if (!method) return use.role === 'call' && !folderScope ? unsure(candidates, true) : none;
  if (commonMethods.has(use.name)) return unsure(methods, !methods.some((each) => knowsType(file, each)));
  return {
    targets: methods,
    ambiguous: other !== undefined || use.role !== 'call' || !knowsType(file, method),
  };
}

function resolveMember(file: SourceFile, use: Use, candidates: Defined[]): Resolution {
  const { commonMethods, folderScope, initializer, separator } = file.language;
  const { receiver: written, link, isChained } = file.accessOf(use);
  // In Go's `s.store.Get()`, `store` is a field, whatever packages there are.
  const receiver = folderScope && isChained ? '' : written;
  const type = nameBeforeImport(file, receiver);
  if (use.role !== 'call' && separator === '::' && link !== '::') return none;

  const free = candidates.filter(({ definition }) => definition.kind !== 'method');
  const isOwn = isOwnReceiver(file, use, receiver);
  const known =
    (isOwn ? ownMethods(file, use, candidates) : undefined) ??
    (isOwn || receiver === 'super' ? inheritedMethods(file, use, candidates) : undefined) ??
    sure(
      candidates.filter(
        ({ definition }) => containerOf(definition) === receiver || containerOf(definition) === type,
      ),
    ) ??
    (link === separator ? sure(inImportedModule(file, receiver, free, true)) : undefined);
  if (known) return known;

  if (link === '::') {
    const inModule = sure(free.filter((each) => modulePath(each.file.path).at(-1) === receiver));
    if (inModule || receiver === 'std' || commonMethods.has(use.name)) return inModule ?? none;
    return /^(?:crate|super|)$/.test(receiver) ? (sure(free) ?? none) : unsure(candidates);
  }

  // A variable often takes the name of the package that its type is from.
  if (folderScope && isPackageName(file, receiver))
    return unsure(inImportedModule(file, receiver, candidates, true));
  return use.name === initializer ? none : resolveOnValue(file, use, candidates);
}

/** Whether a function around the use has a parameter of that name. */
export function isParameter(file: SourceFile, use: Use): boolean {
  for (let around = file.definitionAt(use.offset); around; around = around.parent) {
    if (!isFunction(around) || around.kind === 'test') continue;

    const start = around.nameStart + around.name.length;
    if (!file.text.slice(start, around.signatureEnd).includes(use.name)) continue;

    const declares = ({ name, role, isMember, offset }: Use): boolean =>
      name === use.name && role === 'mention' && !isMember && !/=\s*$/.test(file.text.slice(start, offset));
    if (file.usesBetween(start, around.signatureEnd).some(declares)) return true;
  }
  return false;
}

/** Whether an override may run in place of `target`, which it cannot after `super.` or a type's name. */
export function mayDispatch(file: SourceFile, use: Use, { definition }: Defined): boolean {
  if (definition.kind !== 'method') return false;
  if (!use.isMember) return true;

  const { receiver, link } = file.accessOf(use);
  return link !== '::' && receiver !== 'super' && receiver !== containerOf(definition);
}

/** Narrows the definitions of a name by what the text around a use shows. It knows no types. */
export function resolveUse(file: SourceFile, use: Use, named: Defined[]): Resolution {
  // A C++ class's name means its constructors only where it is called.
  const isMeant = ({ definition }: Defined): boolean =>
    use.role === 'call' || !isNamedAfterType(definition) || !file.language.typeComesFirst;
  const visible = named.filter((each) => isVisible(file, use, each) && isMeant(each));
  if (visible.length === 0) return none;

  const found = (use.isMember ? resolveMember : resolvePlain)(file, use, visible);
  const namesFunction =
    !use.isMember &&
    found.targets.length > 0 &&
    found.targets.every(({ definition }) => isFunction(definition));
  if (namesFunction && isParameter(file, use)) return unsure(found.targets, true);

  // A struct and a function may share a name, as a class and its constructors do.
  const fitting = found.targets.filter(({ definition }) =>
    (use.role === 'call' ? isFunction : isType)(definition),
  );
  const narrows = fitting.length > 0 && fitting.length < found.targets.length;
  return narrows ? { ...found, targets: fitting, ambiguous: fitting.length > 1 } : found;
}

import { isInHeading } from './bases.ts';
import { containerOf, type Definition } from './scanner/definitions.ts';
import { isType } from './scanner/language.ts';
import type { Use } from './scanner/scanned.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';

/** As a constructor is in C++. */
export function isNamedAfterType(definition: Definition): boolean {
  return definition.kind === 'method' && containerOf(definition) === definition.name;
}

export function isConstructor({ file, definition }: Defined): boolean {
  return definition.name === file.language.initializer || isNamedAfterType(definition);
}

/** What is run by calling a type, and none for anything else. `namesakes` are the definitions of its name. */
export function constructorsOf({ file, definition: type }: Defined, namesakes: Defined[]): Defined[] {
  if (!isType(type)) return [];

  const { initializer, typeComesFirst } = file.language;
  if (typeComesFirst) {
    return namesakes.filter(
      ({ definition }) => isNamedAfterType(definition) && (definition.owner || definition.parent === type),
    );
  }

  const own = file.named(initializer ?? '').filter(({ parent }) => parent === type);
  const found = own.find(({ declaration }) => !declaration) ?? own[0];
  return found ? [{ file, definition: found }] : [];
}

/** Whether naming a type here runs its constructor with no call to show for it, as a subclass or `Type value;` does. */
export function impliesConstruction(file: SourceFile, { name, offset }: Use): boolean {
  const after = file.text.slice(offset + name.length, offset + name.length + 80);
  const makesValue = file.language.typeComesFirst && /^\s*(?:>\s*\(|\{|\w+\s*[;=[])/.test(after);
  return makesValue || isInHeading(file, offset);
}

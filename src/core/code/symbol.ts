import { relative } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { resolveInside } from '../../platform/files.ts';
import { quoted } from '../../platform/text.ts';
import { defaultExportOf } from './default-export.ts';
import { namePath } from './scanner/definitions.ts';
import { wordsIn } from './scanner/lexer.ts';
import type { Defined } from './site.ts';
import type { SourceFile } from './source-file.ts';

/** A symbol as a caller writes it: `name`, `Type.name`, `ns::Type::name`, each with an optional `path:`. */
export interface WrittenSymbol {
  name: string;
  qualifiers: string[];
  path?: string;
}

export function parseSymbol(root: string, written: string): WrittenSymbol {
  const [, path, rest = ''] = written.trim().match(/^(?:([^:]*[./][^:]*):(?!:))?(.*)$/s) ?? [];
  const [, scope = '', special] = rest.match(/^(.*?)(\boperator(?![\w$]).+|\[.+\])?$/s) ?? [];

  const parts = scope
    .replace(/^\(\*?(\w+)\)/, '$1')
    .replace(/(?:\(.*\)|!)$/s, '')
    .split(/::|\.|->|#/)
    .filter((part) => part !== '' && part !== 'prototype');
  const name = special?.replace(/^operator\s+(?!\w)/, 'operator') ?? parts.pop();

  if (name === undefined || wordsIn(name).length === 0 || /[\0\n]/.test(written)) {
    const remediation = 'Give a name such as parse, Parser.parse or src/parser.c:parse.';
    throw new FoundryError('VALIDATION_ERROR', `${quoted(written)} is not a symbol.`, remediation);
  }
  return { name, qualifiers: parts, path: path && relative(root, resolveInside(root, path)) };
}

/** A word that stands in the source wherever the name does. The longest is likely the rarest. */
export function wordOf(name: string): string {
  return wordsIn(name).sort((a, b) => b.length - a.length)[0] ?? name;
}

/** The names by which other files can refer to this one: its folders, then its own without the extension. */
export function modulePath(path: string): string[] {
  const names = path.replace(/\.[^/]*$/, '').split('/');
  return names.length > 1 && /^(?:index|mod|lib|__init__)$/.test(names.at(-1) ?? '')
    ? names.slice(0, -1)
    : names;
}

/** Whether the file can hold a definition that fits, as far as can be told without scanning it. */
export function mayFit({ qualifiers }: WrittenSymbol, file: SourceFile): boolean {
  return qualifiers.every((each) => file.path.includes(each) || file.text.includes(wordOf(each)));
}

export function fits({ qualifiers }: WrittenSymbol, { file, definition }: Defined): boolean {
  if (qualifiers.length === 0) return true;

  // A JavaScript module goes by the name of what it exports, as in `express.static`.
  const exported = definition.parent || definition.owner ? undefined : defaultExportOf(file);
  const scopes =
    exported && exported !== definition.name ? [exported] : namePath(definition, true).slice(0, -1);
  const around = [...modulePath(file.path), ...scopes];
  let position = 0;

  return qualifiers.every((qualifier) => {
    position = around.indexOf(qualifier, position) + 1;
    return position > 0;
  });
}

import { type Found, isFunction, isType, type Kind, type Language } from './language.ts';
import type { Macro } from './preprocessor.ts';
import type { Span } from './spans.ts';
import type { Tokens } from './tokens.ts';

/** Its numbers are offsets in the text. The span includes decorators and attributes. */
export interface Definition extends Span {
  name: string;
  kind: Kind;
  nameStart: number;
  signatureEnd: number;
  parent?: Definition;
  owner?: string;
  declaration: boolean;
}

/** Deeper definitions count as part of the one around them. */
const deepest = 40;

function kindOf({ kind, owner }: Found, scope: Found | undefined): Kind {
  const isMember = owner !== undefined || (scope !== undefined && (isType(scope) || scope.kind === 'impl'));
  return kind === 'function' && isMember ? 'method' : kind;
}

/** The definitions of a file in order, and the indexes of the tokens that name them. */
export function findDefinitions(
  tokens: Tokens,
  language: Language,
): { definitions: Definition[]; names: Set<number> } {
  const { texts, starts, ends, length } = tokens;
  const definitions: Definition[] = [];
  const names = new Set<number>();
  const scopes: [Found, Definition][] = [];
  let afterSibling = 0;

  for (let index = 0; index < length; index++) {
    const form = language.forms.get(texts[index] as string);
    if (!form) continue;

    while ((scopes.at(-1)?.[0].last ?? length) < index) afterSibling = (scopes.pop()?.[0].last ?? 0) + 1;
    const [scope, parent] = scopes.at(-1) ?? [];
    const found = scopes.length < deepest ? form(tokens, index, scope) : undefined;
    if (!found || names.has(found.at)) continue;

    const head = found.head ?? found.at;
    const first = language.headStart?.(tokens, head) ?? tokens.lineStart(head);
    const floor = Math.min(Math.max(tokens.parent(head) + 1, afterSibling), head);
    const isStubbed = language.isStub === true && (isFunction(found) || found.kind === 'class');
    const definition: Definition = {
      name: found.name ?? tokens.text(found.at),
      kind: kindOf(found, scope),
      start: starts[Math.max(first, floor)] ?? 0,
      end: ends[Math.min(Math.max(found.last, found.at), length - 1)] ?? 0,
      nameStart: starts[found.at] ?? 0,
      signatureEnd: ends[Math.min(found.body, length) - 1] ?? 0,
      parent,
      owner: found.owner,
      declaration: found.declaration === true || isStubbed,
    };

    definitions.push(definition);
    if (found.kind !== 'impl') names.add(found.at);
    scopes.push([found, definition]);
    index = Math.max(index, (found.resume ?? 0) - 1);
  }
  return { definitions, names };
}

export function definitionOfMacro({ name, start, end, nameStart, bodyStart }: Macro): Definition {
  return { name, kind: 'macro', start, end, nameStart, signatureEnd: bodyStart, declaration: false };
}

/** As `tag` is in `typedef struct tag { … } name`. Its parent is another name for it, and no scope. */
export function isTag({ parent, nameStart }: Definition): boolean {
  return parent !== undefined && nameStart < parent.signatureEnd && parent.signatureEnd <= parent.nameStart;
}

/** The names around a definition and its own, outermost first. */
export function namePath(definition: Definition, withTypedefs = false): string[] {
  const { name, owner, parent } = definition;
  const scope = isTag(definition) && !withTypedefs ? parent?.parent : parent;
  return [...(scope ? namePath(scope, withTypedefs) : []), ...(owner?.split('::') ?? []), name];
}

/** The name of the type or namespace that a definition belongs to. */
export function containerOf({ owner, parent }: Definition): string | undefined {
  return owner ? owner.slice(owner.lastIndexOf(':') + 1) : parent?.name;
}

/** The function that a definition is local to, if any. */
export function enclosingFunction({ parent }: Definition): Definition | undefined {
  return parent && (isFunction(parent) ? parent : enclosingFunction(parent));
}

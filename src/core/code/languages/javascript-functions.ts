import { type Form, type Found, wordSet } from '../scanner/language.ts';
import { literal } from '../scanner/rules.ts';
import type { Tokens } from '../scanner/tokens.ts';
import { afterAnnotation, afterSignature, expressionEnd } from './javascript-extents.ts';

type Extent = Pick<Found, 'body' | 'last' | 'declaration'>;

const modifiers = wordSet('* abstract async get override private protected public readonly set static');
const statements = wordSet('await catch for function if return switch while with');
const wrappers = wordSet('debounce forwardRef memo memoize throttle useCallback');
const typeNames = wordSet('any boolean never number Promise string unknown void');

function extentFrom(tokens: Tokens, body: number): Extent {
  const declaration = tokens.text(body) !== '{';
  return { body, last: declaration ? body - 1 : tokens.partner(body), declaration };
}

/** The arrow function or nameless `function` that begins at `index`. */
function functionValue(tokens: Tokens, index: number): Extent | undefined {
  let at = tokens.text(index) === 'React' ? index + 2 : index;
  if (wrappers.has(tokens.text(at)) && tokens.text(tokens.afterAngles(at + 1)) === '(') {
    at = tokens.afterAngles(at + 1) + 1;
  }
  if (tokens.text(at) === 'async') at++;

  if (tokens.text(at) === 'function') {
    at += tokens.text(at + 1) === '*' ? 2 : 1;
    const body = afterSignature(tokens, tokens.isWord(at) ? at + 1 : at);
    return body === undefined ? undefined : extentFrom(tokens, body);
  }

  const arrow = tokens.isWord(at) ? at + 1 : afterSignature(tokens, at);
  if (arrow === undefined || tokens.text(arrow) !== '=>') return undefined;

  const isBlock = tokens.text(arrow + 1) === '{';
  return { body: arrow, last: isBlock ? tokens.partner(arrow + 1) : expressionEnd(tokens, arrow + 1) };
}

function isInType(scope: Found | undefined): boolean {
  return scope?.kind === 'interface' || scope?.kind === 'type';
}

function keyAt(tokens: Tokens, at: number): string | undefined {
  if (tokens.isWord(at)) return tokens.text(at);
  if (tokens.text(at) === literal) return tokens.written(at).replace(/^['"]|['"]$/g, '');
  return tokens.text(at) === '['
    ? tokens.source.slice(tokens.starts[at], tokens.ends[tokens.partner(at)])
    : undefined;
}

/** `function name(…)`, at the keyword. */
export const declared: Form = (tokens, index, scope) => {
  const at = index + (tokens.text(index + 1) === '*' ? 2 : 1);
  const isNamed = tokens.isWord(at);
  const isDefault = tokens.text(index - (tokens.text(index - 1) === 'async' ? 2 : 1)) === 'default';
  const body = afterSignature(tokens, isNamed ? at + 1 : at);
  if (body === undefined || !(isNamed || isDefault)) return undefined;

  const extent = extentFrom(tokens, body);
  if (!isNamed) return { kind: 'function', at: index, name: 'default', ...extent };

  // In `const name = function name() {}` the binding has already been found.
  const isBound = scope?.body === body && tokens.text(scope.at) === tokens.text(at);
  return isBound ? undefined : { kind: 'function', at, ...extent };
};

function ownerOf(tokens: Tokens, at: number): string | undefined {
  if (tokens.text(at - 1) !== '.') return undefined;

  const owner = tokens.text(at - 2) === 'prototype' ? at - 4 : at - 2;
  return tokens.isWord(owner) && !/^(?:this|exports|module)$/.test(tokens.text(owner))
    ? tokens.text(owner)
    : undefined;
}

/** `name = () => …`, at the `=`. */
export const assigned: Form = (tokens, index, scope) => {
  const isIndexed =
    tokens.text(index - 1) === ']' && tokens.text(index - 3) === '[' && tokens.text(index - 2) === literal;
  const at = index - (isIndexed ? 2 : 1);
  if (isInType(scope) || !(isIndexed || tokens.isWord(at)) || /^[:|]$/.test(tokens.text(at - 1)))
    return undefined;

  const extent = functionValue(tokens, index + 1);
  return extent && { kind: 'function', at, name: keyAt(tokens, at), owner: ownerOf(tokens, at), ...extent };
};

/** `const name: Type = () => …`, and `name: () => …` in an object, at the `:`. */
export const keyed: Form = (tokens, index, scope) => {
  const at = index - 1;
  if (isInType(scope)) return undefined;

  const isField = scope?.kind === 'class' && tokens.parent(index) === scope.body;
  if (isField || /^(?:const|let|var)$/.test(tokens.text(at - 1))) {
    const equals = afterAnnotation(tokens, index);
    const extent = tokens.text(equals) === '=' ? functionValue(tokens, equals + 1) : undefined;
    return extent && tokens.isWord(at) ? { kind: 'function', at, ...extent, resume: equals + 1 } : undefined;
  }

  if (tokens.text(tokens.parent(index)) !== '{' || !/^[{,]$/.test(tokens.text(at - 1))) return undefined;
  const extent = functionValue(tokens, index + 1);
  const name = extent && keyAt(tokens, at);
  if (!extent || !name) return undefined;

  const isTypeLiteral =
    tokens.text(extent.last + 1) === ';' ||
    (typeNames.has(tokens.text(extent.body + 1)) && !/^[.(]$/.test(tokens.text(extent.body + 2)));
  return isTypeLiteral ? undefined : { kind: 'method', at, name, ...extent };
};

function testAt(tokens: Tokens, open: number): Found | undefined {
  if (tokens.text(open + 1) !== literal) return undefined;

  // `test.each(table)('name', …)` and `it.only('name', …)`.
  let at = tokens.text(open - 1) === ')' ? tokens.previous(open - 1) : open - 1;
  if (/^(?:only|skip|each|concurrent|serial)$/.test(tokens.text(at))) at -= 2;
  if (!/^(?:test|it|describe|suite)$/.test(tokens.text(at)) || tokens.text(at - 1) === '.') return undefined;

  const comma = tokens.seek(open + 1, (index) => tokens.text(index) === ',');
  if (tokens.text(comma) !== ',') return undefined;

  const name = tokens.source.slice(tokens.starts[open + 1], tokens.ends[comma - 1]).slice(1, -1);
  const kind = /^(?:test|it)$/.test(tokens.text(at)) ? 'test' : 'namespace';
  return { kind, at, name, body: comma, last: tokens.partner(open) };
}

/** A method of a class, object or interface, or a test, at its `(`. */
export const member: Form = (tokens, open, scope) => {
  const test = testAt(tokens, open);
  if (test || tokens.text(tokens.parent(open)) !== '{') return test;

  const isDirect = scope?.body === tokens.parent(open) && /^(?:class|interface|type)$/.test(scope.kind);
  if (!isDirect && !/^[{:]$/.test(tokens.text(tokens.next(open)))) return undefined;

  let at = tokens.beforeAngles(open - 1);
  if (tokens.text(at) === '?') at--;
  if (tokens.text(at) === ']') at = tokens.partner(at);

  let first = at;
  while (modifiers.has(tokens.text(first - 1))) first--;

  const preceding = tokens.text(first - 1);
  const followsMember =
    /^[{};,)]$/.test(preceding) || (tokens.startsLine(first) && !/^[=.:?|&]/.test(preceding));
  if (isDirect ? !followsMember : !/^[{,]$/.test(preceding)) return undefined;
  if (preceding === '{' && !isDirect && statements.has(tokens.text(at))) return undefined;

  const name = keyAt(tokens, at);
  const extent = extentFrom(tokens, afterAnnotation(tokens, tokens.next(open)));
  return name && (isDirect || !extent.declaration) ? { kind: 'method', at, name, ...extent } : undefined;
};

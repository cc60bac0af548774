import { type Form, type Found, isFunction, wordSet } from '../scanner/language.ts';
import { literal } from '../scanner/rules.ts';
import { longestHead, type Tokens } from '../scanner/tokens.ts';

export const keywords = wordSet(`alignas alignof asm auto bool break case catch char class const constexpr
  continue decltype default defined delete do double else enum explicit extern float for goto if inline int long
  namespace new noexcept operator register requires return short signed sizeof static static_assert struct
  switch template throw try typedef typeid typename typeof union unsigned using virtual void volatile while
  static_cast dynamic_cast const_cast reinterpret_cast co_await co_return co_yield _Alignas _Atomic _Generic
  _Pragma _Static_assert __asm __asm__ __attribute __attribute__ __declspec __typeof __typeof__ __volatile__`);

const qualifiers = wordSet('const volatile noexcept throw override final try asm & [');
const testMacro = /^(?:TEST|TEST_[FP]|TYPED_TEST(?:_P)?|TEST_CASE|SCENARIO|BOOST_AUTO_TEST_CASE|ZTEST)$/;

export function isMacroLike(word: string): boolean {
  return /^(?:[A-Z_][A-Z\d_]+$|__)/.test(word);
}

export function isName(tokens: Tokens, index: number): boolean {
  return tokens.isWord(index) && !keywords.has(tokens.text(index));
}

interface Declarator {
  at: number;
  name: string;
  open: number;
  /** The first token after the parameters. */
  after: number;
}

function operatorAt(tokens: Tokens, at: number): Declarator | undefined {
  // The first token belongs to the name even in `operator()` and `operator<`.
  let open = tokens.next(at + 1);
  while (open < at + 60 && tokens.text(open) !== '(' && tokens.text(open) !== ';') {
    open = Math.max(tokens.next(open), tokens.isWord(open - 1) ? tokens.afterAngles(open) : 0);
  }
  if (tokens.text(open) !== '(') return undefined;

  const written = tokens.source.slice(tokens.ends[at], tokens.starts[open]).replace(/\[\[.*/s, '');
  const name = `operator${tokens.isWord(at + 1) ? ' ' : ''}${written.trim().replace(/\s+/g, ' ')}`;
  return { at, name, open, after: tokens.next(open) };
}

function declaratorAt(tokens: Tokens, open: number): Declarator | undefined {
  // `name PARAMS((int a))` is a prototype that can be switched off.
  if (tokens.text(open + 1) === '(' && /^(?:\w*_P|PARAMS|OF)$/.test(tokens.text(open - 1))) {
    const at = open - 2;
    return isName(tokens, at) ? { at, name: tokens.text(at), open, after: tokens.next(open) } : undefined;
  }

  // `(name)(…)` keeps a macro of that name from expanding.
  const isWrapped = tokens.text(open - 1) === ')' && tokens.partner(open - 1) === open - 3;
  const at = isWrapped ? open - 2 : tokens.beforeAngles(open - 1);
  if (!isName(tokens, at) || tokens.text(open + 1) === '*') return undefined;

  const name = (tokens.text(at - 1) === '~' ? '~' : '') + tokens.text(at);
  const outer = tokens.parent(open);
  if (tokens.text(outer) !== '(') return { at, name, open, after: tokens.next(open) };

  // `void (*name(int))(int)` returns a pointer to a function.
  const returnsPointer = tokens.text(outer + 1) === '*' && tokens.next(open) === tokens.partner(outer);
  return returnsPointer ? { at, name, open, after: tokens.next(tokens.next(outer)) } : undefined;
}

/** The body after declarations of the parameters in the style before C89. */
function oldStyleBody(tokens: Tokens, open: number): number | undefined {
  const close = tokens.partner(open);
  const parameters = tokens.texts.slice(open + 1, Math.min(close, open + 80));
  if (!parameters.every((text, index) => (text === ',') === (index % 2 === 1))) return undefined;

  for (let at = close + 1, declares = false; at < close + longestHead; at++) {
    const text = tokens.text(at);
    if (text === '{') return tokens.text(at - 1) === ';' ? at : undefined;
    if (text === ';' && !declares && tokens.text(at + 1) !== '{') return undefined;
    declares = text !== ';' && (declares || (text !== ',' && parameters.includes(text)));
  }
  return undefined;
}

/** The `{`, `;` or `=` that ends a signature, or undefined if these parentheses were not its parameters. */
function signatureEnd(tokens: Tokens, { at, name, after }: Declarator): number | undefined {
  const hasType = tokens.isWord(at - 1) || /^(?:[*&>]|::)$/.test(tokens.text(at - 1));
  const allowsMacros = hasType || !isMacroLike(name);
  const ends = (index: number): boolean => /^[{;=]$/.test(tokens.text(index));

  for (let index = after; index < after + longestHead; index = tokens.next(index)) {
    const text = tokens.text(index);

    if (ends(index) || text === ',') return index;
    if (text === '->' || text === 'requires') return tokens.seek(index, ends);
    if (text === ':') {
      const opensBody = (each: number): boolean => /^(?:[)}]|\.\.\.)$/.test(tokens.text(each - 1));
      return tokens.seek(index, (each) => tokens.text(each) === ';' || (ends(each) && opensBody(each)));
    }

    const isCallLike = tokens.text(index + 1) === '(';
    const isAttribute = isMacroLike(text) && (allowsMacros || !isCallLike || keywords.has(text));
    if (!qualifiers.has(text) && !isAttribute) return undefined;
    if (isCallLike) {
      if (isMacroLike(name) && isName(tokens, index) && tokens.text(index - 1) !== ')') return undefined;
      index++;
    }
  }
  return undefined;
}

function ownerOf(tokens: Tokens, at: number): string | undefined {
  const names: string[] = [];

  for (let index = at - (tokens.text(at - 1) === '~' ? 2 : 1); tokens.text(index) === '::'; index--) {
    index = tokens.beforeAngles(index - 1);
    if (!isName(tokens, index)) break;
    names.unshift(tokens.text(index));
  }
  return names.length > 0 ? names.join('::') : undefined;
}

function testName(tokens: Tokens, open: number): string {
  if (tokens.text(open + 1) === literal) return tokens.written(open + 1).slice(1, -1);
  return tokens.texts
    .slice(open + 1, tokens.partner(open))
    .join('')
    .replaceAll(',', '.');
}

/** Tells `int f(int);` from a macro's use, from `Type value(1);` and from a call in an initial value. */
function isPrototype(tokens: Tokens, { at, name, open }: Declarator, scope?: Found): boolean {
  if (tokens.text(open + 1) === literal || /^(?:__attribute|[A-Z_][A-Z\d_]+$)/.test(name)) return false;
  if (name.replace('~', '') === (scope && tokens.text(scope.at))) return true;

  const isInitialValue = tokens.texts.slice(tokens.lineStart(at), at).includes('=');
  const hasType = tokens.isWord(at - 1) || /^[*&>)]$/.test(tokens.text(at - 1));
  return name.startsWith('operator') || (hasType && !isInitialValue);
}

/** A function or method, at the `(` of its parameters or at the word `operator`. */
export const cFunction: Form = (tokens, index, scope) => {
  if (scope && (isFunction(scope) || scope.kind === 'enum')) return undefined;

  const declarator = (tokens.text(index) === '(' ? declaratorAt : operatorAt)(tokens, index);
  if (!declarator) return undefined;

  const { at, name, open } = declarator;
  const oldStyle = tokens.isWord(declarator.after) ? oldStyleBody(tokens, open) : undefined;
  const body = oldStyle ?? signatureEnd(tokens, declarator);
  if (body === undefined) return undefined;

  const found: Found = {
    kind: 'function',
    at,
    name,
    body,
    last: body,
    owner: ownerOf(tokens, at),
    resume: body,
  };
  if (tokens.text(body) === '{') {
    const test = testMacro.test(name) ? { kind: 'test' as const, name: testName(tokens, open) } : {};
    return { ...found, last: tokens.partner(body), body: oldStyle ? declarator.after : body, ...test };
  }

  const isDefaulted = tokens.text(body) === '=' && /^(?:default|delete)$/.test(tokens.text(body + 1));
  if (isDefaulted) return { ...found, body: body + 2, last: body + 2, declaration: true };

  const inInitializer = tokens.text(tokens.parent(at) - 1) === '=';
  return !inInitializer && isPrototype(tokens, declarator, scope)
    ? { ...found, declaration: true }
    : undefined;
};

import { type Form, type Kind, type Language, type Rule, wordSet } from '../scanner/language.ts';
import {
  doubleQuoted,
  lineContinuation,
  literal,
  modesOf,
  operators,
  singleQuoted,
} from '../scanner/rules.ts';
import type { Tokens } from '../scanner/tokens.ts';

const tripleQuoted: Rule = {
  starts: `"'`,
  pattern: /("""|''')(?:[^"'\\]+|\\[\s\S]?|(?!\1)["'])*\1?/y,
  emit: literal,
};

const formatted = [tripleQuoted, doubleQuoted, singleQuoted].map(
  ({ pattern }): Rule => ({
    starts: 'fFrR',
    pattern: new RegExp(`(?:[fF][rR]?|[rR][fF])${pattern.source}`, 'y'),
    emit: literal,
    holes: /(?<=(?<!\{)\{(?:\{\{)?)[^{}]+/g,
  }),
);

/** The last token before a line that is indented no further than the one holding `index`. */
function blockEnd(tokens: Tokens, index: number): number {
  const margin = tokens.indents[tokens.lineStart(index)] ?? 0;
  const leaves = (at: number): boolean => tokens.startsLine(at) && (tokens.indents[at] ?? 0) <= margin;
  return tokens.seek(index + 1, leaves, tokens.length) - 1;
}

function lineEnd(tokens: Tokens, index: number): number {
  return tokens.seek(index + 1, (at) => tokens.startsLine(at) || tokens.text(at) === ';') - 1;
}

function block(kind: Kind): Form {
  return (tokens, index) => {
    if (!tokens.isWord(index + 1)) return undefined;

    const body = tokens.seek(index, (at) => tokens.text(at) === ':');
    const declaration = tokens.texts.slice(firstDecorator(tokens, index), index).includes('overload');
    return { kind, at: index + 1, body, last: blockEnd(tokens, index), declaration };
  };
}

const namedLambda: Form = (tokens, index) => {
  const at = index - 2;
  if (tokens.text(index - 1) !== '=' || !tokens.isWord(at)) return undefined;
  if (!tokens.startsLine(at) || tokens.parent(at) >= 0) return undefined;

  const body = tokens.seek(index, (each) => tokens.text(each) === ':');
  return { kind: 'function', at, body, last: lineEnd(tokens, index) };
};

function firstDecorator(tokens: Tokens, index: number): number {
  let first = tokens.lineStart(index);

  for (let at = first - 1; at >= 0; at = tokens.previous(at)) {
    if (!tokens.startsLine(at) || tokens.isCloser(at)) continue;
    if (tokens.text(at) !== '@') break;
    first = at;
  }
  return first;
}

export const python: Language = {
  family: 'python',
  extensions: ['py', 'pyw'],
  separator: '.',
  modes: modesOf({
    code: [
      { starts: '#', pattern: /#.*/y },
      ...formatted,
      tripleQuoted,
      doubleQuoted,
      singleQuoted,
      lineContinuation,
      { ...operators, pattern: /[=!<:]=|->/y },
    ],
  }),
  keywords:
    wordSet(`and as assert async await class def del elif else except finally for from global if import
    in is lambda nonlocal not or pass raise return try while with yield None True False`),
  definitionCue: /(?<=(?:def|class)[\s\\]+)|[^=\n]{1,200}=\s*lambda/y,
  forms: new Map([
    ['def', block('function')],
    ['class', block('class')],
    ['lambda', namedLambda],
  ]),
  boundary: /\n\n(?=def |class |@)(?<!^@.*\n+)/gm,
  importWord: 'import',
  importEnd: (tokens, index) =>
    tokens.startsLine(index) && /^(?:import|from)$/.test(tokens.text(index))
      ? lineEnd(tokens, index)
      : undefined,
  headStart: firstDecorator,
  initializer: '__init__',
  commonMethods: wordSet(`add append clear close copy count decode encode extend find format get index insert
    items join keys lower match open pop read remove replace run search send sort split start strip update
    upper values write`),
};

export const pythonStub: Language = { ...python, extensions: ['pyi'], isStub: true };

import { type Form, type Kind, type Language, wordSet } from '../scanner/language.ts';
import { literal } from '../scanner/rules.ts';
import type { Tokens } from '../scanner/tokens.ts';
import { expressionEnd } from './javascript-extents.ts';
import { assigned, declared, keyed, member } from './javascript-functions.ts';
import { jsxModes, plainModes } from './javascript-syntax.ts';

function bodyAfter(tokens: Tokens, index: number): number {
  let at = index;
  while (tokens.isWord(at) || /^[.,(<]$/.test(tokens.text(at))) {
    if (at > index + 200) break;
    at = Math.max(tokens.next(at), tokens.afterAngles(at));
  }
  return at;
}

function block(kind: Kind): Form {
  return (tokens, index) => {
    const isNamed = tokens.isWord(index + 1) && !/^(?:extends|implements)$/.test(tokens.text(index + 1));
    if (tokens.text(index - 1) === '.' || (isNamed ? tokens.startsLine(index + 1) : kind !== 'class')) {
      return undefined;
    }

    const body = bodyAfter(tokens, index + 1);
    if (tokens.text(body) !== '{') return undefined;

    const extent = { kind, body, last: tokens.partner(body), resume: body };
    if (isNamed) return { ...extent, at: index + 1 };
    return tokens.text(index - 1) === '='
      ? { ...extent, at: index - 2 }
      : { ...extent, at: index, name: 'default' };
  };
}

const alias: Form = (tokens, index) => {
  const equals = tokens.afterAngles(index + 2);
  if (!tokens.isWord(index + 1) || tokens.startsLine(index + 1) || tokens.text(equals) !== '=')
    return undefined;

  const last = expressionEnd(tokens, equals + 1, true);
  return { kind: 'type', at: index + 1, body: tokens.text(equals + 1) === '{' ? equals + 1 : last + 1, last };
};

/** Covers `export { … }` and `const … = require(…)` too, which only pass names on. */
function importEnd(tokens: Tokens, index: number): number | undefined {
  const keyword = tokens.text(index);

  if (keyword === 'import' && !/^[(.:]$/.test(tokens.text(index + 1))) {
    return tokens.seek(index, (at) => tokens.text(at) === literal);
  }
  const after = tokens.next(index + 1);
  if (keyword === 'export' && tokens.text(index + 1) === '{') {
    return tokens.text(after) === 'from' ? after + 1 : after - 1;
  }
  return /^(?:const|let|var)$/.test(keyword) && tokens.text(after + 1) === 'require'
    ? tokens.partner(after + 2)
    : undefined;
}

function afterName(tokens: Tokens, index: number): number {
  const text = tokens.text(index);
  return text === '.' || text === '!' ? index + 1 : tokens.afterAngles(index);
}

export const javascript: Language = {
  family: 'javascript',
  extensions: ['tsx', 'js', 'jsx', 'mjs', 'cjs'],
  separator: '.',
  modes: jsxModes,
  keywords:
    wordSet(`as async await break case catch class const continue default delete do else export extends
    finally for function if import in instanceof let new return super switch this throw try typeof var void
    while with yield null undefined true false`),
  beforeOperand: wordSet('await case default delete do else in of return throw typeof void yield'),
  definitionCue:
    /(?<=['"`[])|(?<!\.|(?:[=(!|&]|\breturn|\bawait) ?)[\w$\u00a1-\uffff]+\s*(?:[(<:?{/]|extends|implements)|[\w$\u00a1-\uffff]+\s*=/y,
  forms: new Map([
    ['function', declared],
    ['=', assigned],
    [':', keyed],
    ['(', member],
    ['class', block('class')],
    ['interface', block('interface')],
    ['enum', block('enum')],
    ['namespace', block('namespace')],
    ['type', alias],
  ]),
  importEnd,
  afterName,
  initializer: 'constructor',
  commonMethods:
    wordSet(`add apply at bind call catch clear close concat create delete emit end entries every exec
    filter find forEach from get has includes indexOf join keys log map match next on parse pop push reduce
    replace resolve send set shift slice some sort split test then toString trim values write`),
};

/** In a `.ts` file, `<T>value` is a cast and never markup. */
export const typescript: Language = { ...javascript, extensions: ['ts', 'mts', 'cts'], modes: plainModes };

export const typescriptStub: Language = { ...typescript, isStub: true };

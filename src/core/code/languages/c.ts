import { type Form, type Kind, type Language, wordSet } from '../scanner/language.ts';
import {
  afterBlock,
  blockComment,
  doubleQuoted,
  lineContinuation,
  literal,
  modesOf,
  operators,
  singleQuoted,
} from '../scanner/rules.ts';
import { longestHead, type Tokens } from '../scanner/tokens.ts';
import { cFunction, isMacroLike, isName, keywords } from './c-functions.ts';

/** `struct Name {`, with any attributes, export macros, template arguments and bases. */
function aggregate(kind: Kind): Form {
  return (tokens, index) => {
    let at: number | undefined;
    let next = index + (kind === 'enum' && /^(?:class|struct)$/.test(tokens.text(index + 1)) ? 2 : 1);

    for (; next < index + longestHead; next = tokens.afterAngles(tokens.next(next))) {
      const text = tokens.text(next);

      if (tokens.text(next + 1) === '(' && (isMacroLike(text) || text === 'alignas') && at === undefined)
        next++;
      else if (isName(tokens, next) && text !== 'final') at = next;
      else if (text !== 'final' && text !== '::' && text !== '[') break;
    }

    const hasBases = tokens.text(next) === ':';
    const body = hasBases ? tokens.seek(next, (each) => /^[{;]$/.test(tokens.text(each))) : next;
    if (at === undefined || tokens.text(body) !== '{') return undefined;

    const owner = tokens.text(at - 1) === '::' ? tokens.text(at - 2) : undefined;
    return { kind, at, body, last: tokens.partner(body), owner, resume: body };
  };
}

const namespace: Form = (tokens, index) => {
  const body = tokens.seek(index, (at) => /^[{;=]$/.test(tokens.text(at)));
  let at = index + 1;
  while (tokens.text(at + 1) === '::' && at < body) at += 2;
  if (tokens.text(body) !== '{' || !isName(tokens, at)) return undefined;

  const owner = tokens.texts.slice(index + 1, at - 1).join('') || undefined;
  return { kind: 'namespace', at, body, last: tokens.partner(body), owner, resume: body };
};

const typedef: Form = (tokens, index) => {
  const last = tokens.seek(index, (at) => tokens.text(at) === ';');
  const body = tokens.seek(index, (at) => at >= last || tokens.text(at) === '{');
  let at: number | undefined;

  for (let next = body < last ? body : index; next < last; next = tokens.afterAngles(tokens.next(next))) {
    if (tokens.text(next) === ',') break;
    if (isName(tokens, next)) at = next;
    if (tokens.text(next) === '(' && tokens.text(tokens.next(next)) === '(') at = tokens.partner(next) - 1;
  }
  if (at === undefined || !isName(tokens, at)) return undefined;

  // `typedef struct name { … } name;` is one definition, which the struct's own form finds.
  if (body < last && tokens.text(body - 1) === tokens.text(at)) return undefined;
  return { kind: 'type', at, head: index, body, last, resume: body < last ? index : last };
};

const alias: Form = (tokens, index) => {
  if (!isName(tokens, index + 1) || tokens.text(index + 2) !== '=') return undefined;

  const last = tokens.seek(index, (at) => tokens.text(at) === ';');
  return { kind: 'type', at: index + 1, body: last, last, resume: last };
};

/** Whether the name has no type but a macro on the line above, such as `EXPORT(int)`. */
function hasTypeAbove(tokens: Tokens, name: number): boolean {
  const isFunctionName = isName(tokens, name) && !isMacroLike(tokens.text(name));
  if (!isFunctionName || tokens.indents[name] !== 0) return false;

  return !/\n[^\n]*\n/.test(tokens.source.slice(tokens.ends[name - 1], tokens.starts[name]));
}

function declarationStart(tokens: Tokens, index: number): number {
  let first = index;

  while (first > 0 && first > index - 60) {
    const text = tokens.text(first - 1);
    if (/^[;{}:]$/.test(text)) break;
    if (text === ')' && tokens.startsLine(first) && !(first === index && hasTypeAbove(tokens, index))) break;
    first = tokens.previous(first - 1) + 1;
  }
  return first;
}

const afterOperator = /(?<=(?:[=.!?+|]|->|\breturn|\bif \()[ \t]*)/;
const asType = /(?!operator)\w+\s+(?!final)[a-z]/;
const asProse = /(?!operator)\w+(?:[.-]|\s*\*\/)|(?<=\n[ \t]{0,80}\/\/[^\n*"]{0,200})/;
const asStatement = /(?<=(?:[;{}]|\belse)\n+[ \t]+)(?!operator)\w+ ?\([^;{}]{0,400}\);/;
const asArgument = /(?<=[(,]\s{0,80})(?!operator)\w+ ?\((?!\*)/;

const definitionCue = new RegExp(
  [afterOperator, asType, asProse, asStatement, asArgument].map(({ source }) => `(?!${source})`).join(''),
  'y',
);

/** One table serves both languages, because a header does not say which it is written in. */
export const c: Language = {
  family: 'c',
  extensions: 'c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc tpp ino cu cuh'.split(' '),
  separator: '::',
  modes: modesOf({
    code: [
      { starts: '/', pattern: /\/\/(?:[^\n\\]+|\\\n?)*/y },
      blockComment,
      {
        starts: '#',
        pattern: /#(?:[^\n\\/"]+|\\\n?|\/\*[\s\S]*?(?:\*\/|$)|\/\/.*|\/|"(?:[^"\\\n]+|\\[\s\S])*"?)*/y,
        only: 'line-start',
        directive: true,
      },
      { starts: 'RuUL', pattern: /(?:u8?|[UL])?R"([^\s()\\]{0,16})\([\s\S]*?(?:\)\1"|$)/y, emit: literal },
      doubleQuoted,
      singleQuoted,
      lineContinuation,
      operators,
    ],
  }),
  keywords,
  beforeOperand: wordSet('and case co_await co_return co_yield do else new not or return sizeof throw'),
  definitionCue,
  boundary: afterBlock,
  forms: new Map([
    ['(', cFunction],
    ['operator', cFunction],
    ['class', aggregate('class')],
    ['struct', aggregate('struct')],
    ['union', aggregate('union')],
    ['enum', aggregate('enum')],
    ['namespace', namespace],
    ['typedef', typedef],
    ['using', alias],
  ]),
  afterName: (tokens, index) => tokens.afterAngles(index),
  headStart: declarationStart,
  fileLocal: /\bstatic\b|^#/,
  typeComesFirst: true,
  implicitThis: true,
  commonMethods:
    wordSet(`append at back begin c_str clear count data empty end erase find front get insert length
    lock pop push push_back reset size str swap unlock value`),
};

import { type Form, type Found, type Kind, type Language, type Rule, wordSet } from '../scanner/language.ts';
import { afterBlock, lineComment, literal, modesOf, operators } from '../scanner/rules.ts';
import type { Tokens } from '../scanner/tokens.ts';

const commentStart: Rule = { starts: '/', pattern: /\/\*/y, enter: 'comment' };

function itemAt(tokens: Tokens, kind: Kind, at: number): Found {
  const body = tokens.seek(tokens.afterAngles(at + 1), (index) => /^[{;]$/.test(tokens.text(index)));
  const hasBody = tokens.text(body) === '{';
  const last = tokens.isCloser(body) ? body - 1 : tokens.partner(body);

  return { kind, at, body, last, declaration: !hasBody && (kind === 'function' || kind === 'namespace') };
}

function item(kind: Kind): Form {
  return (tokens, index) =>
    tokens.isWord(index + 1) && !rust.keywords.has(tokens.text(index + 1))
      ? itemAt(tokens, kind, index + 1)
      : undefined;
}

function firstAttribute(tokens: Tokens, index: number): number {
  let first = index;
  while (!tokens.startsLine(first) && !/^[{};]$/.test(tokens.text(first - 1)) && first > index - 40) first--;

  while (tokens.text(first - 1) === ']' && tokens.text(tokens.previous(first - 1)) === '#') {
    first = tokens.previous(first - 1);
  }
  return first;
}

const fn: Form = (tokens, index, scope) => {
  const found = item('function')(tokens, index, scope);
  if (!found) return undefined;

  const head = tokens.texts.slice(firstAttribute(tokens, index), index).join('');
  return /#\[(?:\w+::)*(?:test|rstest|bench)[\](]/.test(head) ? { ...found, kind: 'test' } : found;
};

/** Named after the type, in `impl Type` and in `impl Trait for Type`. */
const impl: Form = (tokens, index) => {
  if (!/^(?:[{};\]]|unsafe|default|)$/.test(tokens.text(index - 1))) return undefined;

  const { body, last } = itemAt(tokens, 'impl', index);
  let at = index;

  for (let next = tokens.afterAngles(index + 1); next < body && tokens.text(next) !== 'where'; ) {
    if (tokens.isWord(next)) at = next;
    next = tokens.afterAngles(tokens.next(next));
  }
  return { kind: 'impl', at, body, last };
};

const macro: Form = (tokens, index) =>
  tokens.text(index + 1) === '!' && tokens.isWord(index + 2)
    ? { kind: 'macro', at: index + 2, body: index + 3, last: tokens.partner(index + 3) }
    : undefined;

function afterName(tokens: Tokens, index: number): number {
  if (tokens.text(index) === '!') return index + 1;
  return tokens.text(index) === '::' && tokens.text(index + 1) === '<'
    ? tokens.afterAngles(index + 1)
    : index;
}

export const rust: Language = {
  family: 'rust',
  extensions: ['rs'],
  separator: '::',
  modes: modesOf({
    code: [
      lineComment,
      commentStart,
      { starts: 'bcr', pattern: /[bc]?r(#{0,255})"[\s\S]*?(?:"\1|$)/y, emit: literal },
      { starts: 'r', pattern: /r#(?=\w)/y },
      { starts: '"', pattern: /"[^"\\]*(?:\\[\s\S][^"\\]*)*"?/y, emit: literal },
      // A character, or else a lifetime.
      { starts: "'", pattern: /'(?:\\.[^'\n]{0,9}'|[^'\\\n]'|\w+)/uy, emit: literal },
      operators,
    ],
    comment: [commentStart, { starts: '*', pattern: /\*\//y, leave: true }],
  }),
  keywords: wordSet(`as async await break const continue crate dyn else enum extern fn for if impl in let loop
    match mod move mut pub ref return static struct super trait type unsafe use where while true false`),
  definitionCue: /(?<=(?:fn|struct|enum|union|trait|type|!|\*\/)\s*(?:r#)?)/y,
  forms: new Map([
    ['fn', fn],
    ['struct', item('struct')],
    ['enum', item('enum')],
    ['union', item('union')],
    ['trait', item('trait')],
    ['type', item('type')],
    ['mod', item('namespace')],
    ['impl', impl],
    ['macro_rules', macro],
  ]),
  boundary: afterBlock,
  importWord: 'use',
  importEnd: (tokens, index) =>
    tokens.text(index) === 'use' ? tokens.seek(index, (at) => tokens.text(at) === ';') : undefined,
  afterName,
  headStart: firstAttribute,
  commonMethods:
    wordSet(`as_ref as_str clear clone collect contains default expect extend filter flush fmt from
    get insert into is_empty iter join len lock map new next parse pop push read remove send take to_string
    unwrap write`),
};

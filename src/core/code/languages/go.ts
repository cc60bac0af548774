import { type Form, type Found, type Language, wordSet } from '../scanner/language.ts';
import {
  afterBlock,
  blockComment,
  doubleQuoted,
  lineComment,
  literal,
  modesOf,
  operators,
  singleQuoted,
} from '../scanner/rules.ts';
import type { Tokens } from '../scanner/tokens.ts';

function endsStatement(tokens: Tokens, index: number): boolean {
  return tokens.startsLine(index) || tokens.text(index) === ';';
}

function functionAt(tokens: Tokens, at: number, parameters: number): Found {
  const opensBody = (index: number): boolean =>
    tokens.text(index) === '{' && !/^(?:struct|interface)$/.test(tokens.text(index - 1));

  const body = tokens.seek(parameters, (index) => opensBody(index) || endsStatement(tokens, index));
  const declaration = !opensBody(body);
  return { kind: 'function', at, body, last: declaration ? body - 1 : tokens.partner(body), declaration };
}

function receiverType(tokens: Tokens, open: number): string {
  const last = tokens.partner(open) - 1;
  return tokens.text(tokens.text(last) === ']' ? tokens.previous(last) : last);
}

const func: Form = (tokens, index, scope) => {
  if (scope) return undefined;
  if (tokens.text(index - 1) === '=' && tokens.isWord(index - 2))
    return functionAt(tokens, index - 2, index + 1);
  if (!endsStatement(tokens, index) && tokens.text(index - 1) !== ';') return undefined;

  const hasReceiver = tokens.text(index + 1) === '(';
  const at = hasReceiver ? tokens.next(index + 1) : index + 1;
  if (!tokens.isWord(at) || !/^[([]$/.test(tokens.text(at + 1))) return undefined;

  return {
    ...functionAt(tokens, at, at + 1),
    owner: hasReceiver ? receiverType(tokens, index + 1) : undefined,
  };
};

function typeAt(tokens: Tokens, at: number): Found {
  const end = tokens.seek(at + 1, (index) => endsStatement(tokens, index));
  const body = tokens.seek(at + 1, (index) => index >= end || tokens.text(index) === '{');
  const keyword = tokens.text(body - 1);

  return {
    kind: keyword === 'struct' || keyword === 'interface' ? keyword : 'type',
    at,
    body,
    last: end - 1,
  };
}

const type: Form = (tokens, index) => (tokens.isWord(index + 1) ? typeAt(tokens, index + 1) : undefined);

/** A struct or interface inside `type ( … )`. */
const groupedType: Form = (tokens, index) => {
  const group = tokens.parent(index);
  const isGrouped = tokens.text(group) === '(' && tokens.text(group - 1) === 'type';
  return isGrouped ? typeAt(tokens, Math.max(tokens.lineStart(index), group + 1)) : undefined;
};

const interfaceMethod: Form = (tokens, index, scope) => {
  const at = index - 1;
  if (scope?.kind !== 'interface' || tokens.parent(index) !== scope.body || !tokens.isWord(at))
    return undefined;
  return tokens.startsLine(at) || /^[{;]$/.test(tokens.text(at - 1))
    ? functionAt(tokens, at, index)
    : undefined;
};

export const go: Language = {
  family: 'go',
  extensions: ['go'],
  separator: '.',
  modes: modesOf({
    code: [
      lineComment,
      blockComment,
      doubleQuoted,
      singleQuoted,
      { starts: '`', pattern: /`[^`]*`?/y, emit: literal },
      operators,
    ],
  }),
  keywords:
    wordSet(`break case chan const continue default defer else for func go goto if import interface map
    package range return select struct switch type var nil true false`),
  definitionCue: /(?<=(?:func|type|var|[){;(/]|^)[ \t]*)/my,
  forms: new Map([
    ['func', func],
    ['type', type],
    ['struct', groupedType],
    ['interface', groupedType],
    ['(', interfaceMethod],
  ]),
  boundary: afterBlock,
  importWord: 'import',
  importEnd: (tokens, index) =>
    tokens.text(index) === 'import'
      ? tokens.seek(index + 1, (at) => endsStatement(tokens, at)) - 1
      : undefined,
  afterName: (tokens, index) =>
    tokens.text(index) === '[' && !tokens.startsLine(tokens.next(index)) ? tokens.next(index) : index,
  folderScope: true,
  commonMethods:
    wordSet(`Add Bytes Close Done Err Error Errorf Fatal Get Len Load Lock Name Next Read Reset Run
    Set Store String Unlock Wait Write WriteString`),
};

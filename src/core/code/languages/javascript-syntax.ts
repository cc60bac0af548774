import type { Modes, Rule } from '../scanner/language.ts';
import {
  blockComment,
  doubleQuoted,
  lineComment,
  literal,
  modesOf,
  operators,
  singleQuoted,
} from '../scanner/rules.ts';
import { elementStart } from '../scanner/scan.ts';

const braceOpens: Rule = { starts: '{', pattern: /\{/y, emit: '{', enter: 'code' };

const code: Rule[] = [
  lineComment,
  blockComment,
  { starts: '#', pattern: /#!.*|#(?=\w)/y },
  doubleQuoted,
  singleQuoted,
  { starts: '`', pattern: /`/y, emit: literal, enter: 'template' },
  {
    starts: '/',
    pattern: /\/(?:[^\\/[\n]+|\\.|\[(?:[^\\\]\n]+|\\.)*\]?)*\/?\w*/y,
    emit: literal,
    only: 'operand',
  },
  braceOpens,
  { starts: '}', pattern: /\}/y, emit: '}', leave: true },
  { ...operators, starts: '=!<.', pattern: /=>|[=!]==?|<=|\.\.\./y },
  { starts: '?', pattern: /\?\.(?!\d)/y, emit: '.' },
];

const template: Rule[] = [
  { starts: '\\', pattern: /\\[\s\S]/y },
  { starts: '$', pattern: /\$\{/y, emit: '{', enter: 'code' },
  { starts: '`', pattern: /`/y, emit: literal, leave: true },
];

// `<T,>`, `<T extends U>` and `<T>(` begin generic functions.
const elementOpens: Rule = {
  starts: '<',
  pattern: /<(?=[A-Za-z>])(?!\w+\s*[,=:]|\w+\s+extends\s|const\s|[A-Z]\w*>\()(?:\w+\.)*/y,
  emit: elementStart,
  enter: 'tag',
};

const tag: Rule[] = [
  { starts: 'ABCDEFGHIJKLMNOPQRSTUVWXYZ', pattern: /(?<=[<.])[\w$]+/y, emit: true },
  { starts: '<', pattern: /<[^<>]*(?:<[^<>]*>[^<>]*)?>/y },
  { starts: `"'`, pattern: /"[^"]*"?|'[^']*'?/y },
  lineComment,
  blockComment,
  braceOpens,
  { starts: '/', pattern: /\/>/y, emit: literal, leave: true },
  { starts: '>', pattern: />/y, emit: literal, leave: true, enter: 'children' },
];

const children: Rule[] = [
  braceOpens,
  { starts: '<', pattern: /<\/[^<>]*>/y, emit: literal, leave: true },
  { ...elementOpens, pattern: /<(?:\w+\.)*/y },
];

export const plainModes: Modes = modesOf({ code, template });

export const jsxModes: Modes = modesOf({
  code: [{ ...elementOpens, only: 'operand' }, ...code],
  template,
  tag,
  children,
});

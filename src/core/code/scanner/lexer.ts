import type { Language, Rule } from './language.ts';
import { literal } from './rules.ts';
import type { Span } from './spans.ts';
import { isWordStart, Tokens } from './tokens.ts';

const word = /[\w$\u00a1-\uffff]+/y;

const everyWord = new RegExp(word.source, 'g');

export function wordsIn(text: string): string[] {
  return text.match(everyWord) ?? [];
}

/** Numbers in a row are one token, so that a table of data takes little memory. */
const number = /\d\w*(?:(?:'|\.(?=\d)|,\s*(?=\d))\w+){0,200}/y;

export function endOf(pattern: RegExp, source: string, position: number): number {
  pattern.lastIndex = position;

  try {
    return pattern.test(source) ? pattern.lastIndex : position;
  } catch {
    // A literal with millions of escapes exhausts the pattern's stack. It is given its line.
    const lineEnd = source.indexOf('\n', position);
    return lineEnd === -1 ? source.length : lineEnd;
  }
}

export function wordAt(source: string, position: number): string {
  return source.slice(position, endOf(word, source, position));
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** The end of a token that no rule takes: a word, a number or one character. */
export function endOfPlainToken(source: string, position: number): number {
  const character = source.charCodeAt(position);
  if (isWordStart(character)) return endOf(word, source, position);
  return isDigit(character) ? endOf(number, source, position) : position + 1;
}

function expectsOperand(tokens: Tokens, { beforeOperand }: Language): boolean {
  const index = tokens.length - 1;
  const last = tokens.text(index);

  if (tokens.isWord(index)) return beforeOperand?.has(last) === true;
  if (last === '+' || last === '-' || last === '<') return tokens.text(index - 1) !== last;
  if (last === '!') return !tokens.isWord(index - 1) || beforeOperand?.has(tokens.text(index - 1)) === true;
  return last !== ')' && last !== ']' && last !== literal;
}

function noteInnerCode(tokens: Tokens, rule: Rule, { start, end }: Span): void {
  if (rule.directive) tokens.directives.push({ start, end, before: tokens.length });
  if (!rule.holes) return;

  for (const hole of tokens.source.slice(start, end).matchAll(rule.holes)) {
    tokens.asides.push({ start: start + hole.index, end: start + hole.index + hole[0].length });
  }
}

/** Cuts source text into tokens by a language's rules, leaving out the `gaps`. Any text gives a result. */
export function tokenize(source: string, language: Language, gaps: Span[] = []): Tokens {
  const tokens = new Tokens(
    source,
    gaps.reduce((room, { start, end }) => room - (end - start), source.length),
  );
  const { texts, starts, ends, indents } = tokens;
  const { modes } = language;
  const code = modes.code ?? [];
  const outerModes: (typeof code)[] = [];
  let mode = code;
  let lineStart = 0;
  let passed = 0;
  let gapStart = gaps[0]?.start ?? source.length;

  for (let position = 0; position < source.length; ) {
    if (position >= gapStart) {
      position = (gaps[passed++] as Span).end;
      lineStart = position;
      gapStart = gaps[passed]?.start ?? source.length;
      continue;
    }

    const character = source.charCodeAt(position);
    if (character <= 32 || character === 160) {
      position++;
      if (character === 10 && mode === code) lineStart = position;
      continue;
    }

    const rules = character < 128 ? mode[character] : undefined;
    let end = position;
    let text: string | undefined;

    for (let index = 0; rules && index < rules.length && end === position; index++) {
      const rule = rules[index] as Rule;
      if (rule.only && !(rule.only === 'operand' ? expectsOperand(tokens, language) : lineStart >= 0))
        continue;

      end = endOf(rule.pattern, source, position);
      if (end === position) continue;

      text = rule.emit === true ? source.slice(position, end) : rule.emit;
      if (rule.holes || rule.directive) noteInnerCode(tokens, rule, { start: position, end });
      if (rule.leave) mode = outerModes.pop() ?? code;
      if (rule.enter) {
        outerModes.push(mode);
        mode = modes[rule.enter] ?? code;
      }
    }

    if (end === position && mode !== code) {
      end++;
    } else if (end === position) {
      end = endOfPlainToken(source, position);
      text = isDigit(character) ? literal : source.slice(position, end);
    }

    if (text !== undefined) {
      const index = texts.push(text) - 1;
      starts[index] = position;
      ends[index] = end;
      indents[index] = lineStart < 0 ? -1 : position - lineStart;
      lineStart = -1;
    }
    position = end;
  }
  return tokens;
}

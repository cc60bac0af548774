import { pairBrackets } from './brackets.ts';
import { type Definition, definitionOfMacro, findDefinitions } from './definitions.ts';
import type { Language } from './language.ts';
import { tokenize } from './lexer.ts';
import { preprocess } from './preprocessor.ts';
import { packUse, Scanned } from './scanned.ts';
import type { Span } from './spans.ts';
import { isWordStart, type Tokens } from './tokens.ts';

/** The token before the name of a JSX element, which calls that component. */
export const elementStart = '<element';

function isCalled(tokens: Tokens, index: number, language: Language): boolean {
  const { afterName, beforeOperand, typeComesFirst } = language;
  const preceding = tokens.text(index - 1);
  const following = tokens.text(index + 1);

  if (following === '(') {
    return (
      !typeComesFirst ||
      !tokens.isWord(index - 1) ||
      tokens.startsLine(index) ||
      beforeOperand?.has(preceding) === true
    );
  }
  if (preceding === elementStart || (preceding === 'new' && following !== '.' && following !== '::'))
    return true;
  return afterName !== undefined && tokens.text(afterName(tokens, index + 1)) === '(';
}

/** `Type value(1)` and `Type value{1}` call a constructor. */
function isConstructed(tokens: Tokens, index: number, { keywords }: Language, names: Set<number>): boolean {
  const after = tokens.text(index + 2);
  if ((after !== '(' && after !== '{') || !tokens.isWord(index + 1) || tokens.startsLine(index + 1))
    return false;

  const value = tokens.text(index + 1);
  return (
    !names.has(index + 1) && !keywords.has(value) && /[a-z]/.test(value) && /[a-z]/.test(tokens.text(index))
  );
}

/** Adds the packed uses among the tokens, whose text begins at `base`, to `uses`. Returns the imports. */
function collectUses(
  tokens: Tokens,
  language: Language,
  names: Set<number>,
  uses: number[],
  base = 0,
): Span[] {
  const { texts, starts, ends, length } = tokens;
  const imports: Span[] = [];
  let importEnd = -1;

  for (let index = 0; index < length; index++) {
    const text = texts[index] as string;
    if (!isWordStart(text.charCodeAt(0)) || names.has(index)) continue;

    const start = starts[index] as number;
    const preceding = tokens.text(index - 1);
    const isMember =
      preceding === '.' || preceding === '::' || (preceding === '->' && !!language.implicitThis);

    if (isMember || !language.keywords.has(text)) {
      const calls =
        isCalled(tokens, index, language) ||
        (language.typeComesFirst && isConstructed(tokens, index, language, names));
      uses.push(packUse(base + start, index <= importEnd ? 'import' : calls ? 'call' : 'mention', isMember));
    } else if (index > importEnd) {
      importEnd = language.importEnd?.(tokens, index) ?? -1;
      if (importEnd > index) imports.push({ start, end: ends[Math.min(importEnd, length - 1)] as number });
    }
  }
  return imports;
}

/**
 * Reads a file's definitions and the words that may refer to others, outside the `gaps`. A definition that is
 * `known`, by where its name starts, stays the same object.
 */
export function scan(
  source: string,
  language: Language,
  gaps: Span[],
  known: Map<number, Definition>,
): Scanned {
  const tokens = tokenize(source, language, gaps);
  const macros = preprocess(tokens);
  pairBrackets(tokens);

  const { definitions, names } = findDefinitions(tokens, language);
  const uses: number[] = [];
  const imports = collectUses(tokens, language, names, uses);

  const macroBodies = macros.map(({ bodyStart, end }) => ({ start: bodyStart, end }));
  for (const { start, end } of [...tokens.asides, ...macroBodies]) {
    // The leading token keeps a `#` that makes a string from being read as a directive.
    const aside = tokenize(`;${source.slice(start, end)}`, language);
    collectUses(aside, language, new Set(), uses, start - 1);
  }

  const functionMacros = macros.filter(({ takesArguments }) => takesArguments).map(definitionOfMacro);
  const same = (definition: Definition): Definition => known.get(definition.nameStart) ?? definition;
  for (const definition of definitions) definition.parent &&= same(definition.parent);

  const all = [...definitions, ...functionMacros].map(same).sort((a, b) => a.nameStart - b.nameStart);
  return new Scanned(source, all, new Int32Array(uses).sort(), imports);
}

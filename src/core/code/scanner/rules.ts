import type { Modes, Rule } from './language.ts';

/** The token that stands for any string, character or regular expression. */
export const literal = '"';

export const lineComment: Rule = { starts: '/', pattern: /\/\/.*/y };
export const blockComment: Rule = { starts: '/', pattern: /\/\*[\s\S]*?(?:\*\/|$)/y };
export const lineContinuation: Rule = { starts: '\\', pattern: /\\\n/y };

// A string that is not closed ends with its line, so that a half-typed one hides nothing below it.
export const doubleQuoted: Rule = {
  starts: '"',
  pattern: /"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?/y,
  emit: literal,
};
export const singleQuoted: Rule = {
  starts: "'",
  pattern: /'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?/y,
  emit: literal,
};

/** Operators that would otherwise be taken for a lone `=`, `:`, `.` or `>`. */
export const operators: Rule = { starts: '=!<-:.', pattern: /=>|[=!]==?|<=|->|::|:=|\.\.\.?/y, emit: true };

/** A blank line after a block, unless what follows names the block, as it may after `typedef struct {…}`. */
export const afterBlock = /\};?\n\n(?![\s*]{0,80}\w+\s*[;,])/g;

export function modesOf(rulesByMode: Record<string, Rule[]>): Modes {
  const modes: Modes = {};

  for (const [name, rules] of Object.entries(rulesByMode)) {
    const table = new Array<Rule[] | undefined>(128).fill(undefined);
    for (const rule of rules) {
      for (const code of Buffer.from(rule.starts)) table[code] = [...(table[code] ?? []), rule];
    }
    modes[name] = table;
  }
  return modes;
}

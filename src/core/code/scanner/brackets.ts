import type { Tokens } from './tokens.ts';

/** Returns whether every brace found its other half. */
function pair(tokens: Tokens, trustMargin: boolean): boolean {
  const { texts, indents, length } = tokens;
  const partners = new Int32Array(length);
  const parents = new Int32Array(length);
  const open: number[] = [];
  let top = -1;
  let balanced = true;

  const closeTop = (index: number): void => {
    partners[top] = index - top;
    if (index < length) partners[index] = top - index;
    top = open.pop() ?? -1;
  };
  const isIndented = (index: number): boolean => indents[tokens.lineStart(index)] !== 0;

  for (let index = 0; index < length; index++) {
    const text = texts[index];
    parents[index] = top;

    if (text === '(' || text === '[' || text === '{') {
      open.push(top);
      top = index;
    } else if (text === ')' || text === ']') {
      if (top >= 0 && texts[top] === (text === ')' ? '(' : '[')) closeTop(index);
    } else if (text === '}') {
      const closesAll = trustMargin && indents[index] === 0;
      while (top >= 0 && (texts[top] !== '{' || (closesAll && open.length > 1 && isIndented(top)))) {
        closeTop(index);
      }
      if (top >= 0) closeTop(index);
    }
  }

  while (top >= 0) {
    balanced &&= texts[top] !== '{';
    closeTop(length);
  }
  tokens.partners = partners;
  tokens.parents = parents;
  return balanced;
}

/** When a brace is left open, as in a file being edited, a `}` in the first column ends the damage. */
export function pairBrackets(tokens: Tokens): void {
  if (!pair(tokens, false)) pair(tokens, true);
}

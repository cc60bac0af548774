import type { Span } from './spans.ts';
import { longestHead, type Tokens } from './tokens.ts';

export interface Macro extends Span {
  name: string;
  nameStart: number;
  bodyStart: number;
  takesArguments: boolean;
}

interface Conditional {
  /** The first token of the branch being read. */
  from: number;
  /** The first token after the first live branch. */
  alternatives?: number;
  /** `dead` is `#if 0`. `aside` follows a branch that left a bracket open, which this one would open again. */
  state: 'live' | 'dead' | 'aside';
}

/** A branch longer than this is taken to hold whole declarations. */
const longestBranch = 2_000;

function isBalanced({ texts }: Tokens, from: number, to: number): boolean {
  let depth = 0;

  for (const text of to - from > longestBranch ? [] : texts.slice(from, to)) {
    depth += text === '{' || text === '(' ? 1 : text === '}' || text === ')' ? -1 : 0;
  }
  return depth === 0;
}

function remove({ texts, starts, ends, indents, length }: Tokens, ranges: Span[]): void {
  let kept = 0;
  let from = 0;

  for (const { start, end } of [
    ...ranges.sort((a, b) => a.start - b.start),
    { start: length, end: length },
  ]) {
    if (start > from) {
      for (const column of [starts, ends, indents]) column.copyWithin(kept, from, start);
      while (from < start) texts[kept++] = texts[from++] as string;
    }
    from = Math.max(from, end);
  }
  texts.length = kept;
}

/** Whether the branches are spellings of one signature, with the function's body after them all. */
function sharesBody(tokens: Tokens, { alternatives }: Conditional, end: number): boolean {
  if (alternatives === undefined || !/^[{:]$/.test(tokens.text(end))) return false;
  if (/^[;{}]$/.test(tokens.text(alternatives - 1)) || end - alternatives > longestHead) return false;
  return !tokens.texts.slice(alternatives, end).some((text) => /^(?:[{}]|if|for|while)$/.test(text));
}

function macroOf(line: string, { start, end }: Span): Macro | undefined {
  const [head, before, name, parameters] = line.match(/^(#\s*define\s+)([\w$]+)(\([^)]*\))?/) ?? [];
  if (!head || !before || !name) return undefined;

  const nameStart = start + before.length;
  return { name, start, end, nameStart, bodyStart: start + head.length, takesArguments: !!parameters };
}

/** Keeps every branch of a conditional that can be kept without upsetting the brackets. Returns the macros. */
export function preprocess(tokens: Tokens): Macro[] {
  const macros: Macro[] = [];
  const open: Conditional[] = [];
  const ranges: Span[] = [];
  let hiding: Conditional | undefined;

  for (const directive of tokens.directives) {
    const line = tokens.source.slice(directive.start, directive.end);
    const name = line.match(/^#\s*(\w+)/)?.[1] ?? '';
    const { before } = directive;
    const current = open.at(-1);

    if (name === 'define' && hiding?.state !== 'dead') {
      const macro = macroOf(line, directive);
      if (macro) macros.push(macro);
    } else if (name.startsWith('if')) {
      const isDead = !hiding && /^#\s*if\s+0\s*(?:$|\/)/.test(line);
      open.push({ from: before, state: isDead ? 'dead' : 'live' });
      if (isDead) hiding = open.at(-1);
    } else if (current && (name === 'endif' || name.startsWith('el'))) {
      if (current === hiding && before > current.from) {
        ranges.push({ start: current.from, end: before });
        const span = { start: tokens.starts[current.from] ?? 0, end: directive.start };
        if (current.state === 'aside') tokens.asides.push(span);
      }

      if (name === 'endif') {
        if (!hiding && sharesBody(tokens, current, before)) {
          ranges.push({ start: current.alternatives ?? before, end: before });
        }
        if (open.pop() === hiding) hiding = undefined;
      } else if (!hiding || current === hiding) {
        if (current.state === 'live') current.alternatives ??= before;
        const upsets = current.state === 'live' && !isBalanced(tokens, current.from, before);
        current.state = upsets || current.state === 'aside' ? 'aside' : 'live';
        current.from = before;
        hiding = current.state === 'aside' ? current : undefined;
      }
    }
  }

  if (ranges.length > 0) remove(tokens, ranges);
  return macros;
}

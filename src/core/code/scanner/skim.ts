import { GapFinder } from './gap-finder.ts';
import type { Language, Rule } from './language.ts';
import { endOf, endOfPlainToken } from './lexer.ts';
import type { Span } from './spans.ts';

/** Code in which no comment, string or directive begins, and no bracket is left open. */
const inert = /(?:[^(){}"'`/#]+|\([^(){}"'`/#]*\)){0,1000}/y;
const wordBefore = /(?<=(\w{0,80}))/y;
const conditional = /#\s*(if|el|endif)/y;

/** The start of the next token that needs a look. A quote may belong to a word, as in `R"(…)"` and `1'000`. */
function nextStop(source: string, position: number): number {
  const stop = endOf(inert, source, position);
  if (source[stop] !== '"' && source[stop] !== "'" && source[stop] !== '#') return stop;

  wordBefore.lastIndex = stop;
  return Math.max(position, stop - (wordBefore.exec(source)?.[1]?.length ?? 0));
}

function followDirective(finder: GapFinder, source: string, start: number): void {
  conditional.lastIndex = start;
  const kind = conditional.exec(source)?.[1];

  if (kind === 'el' || kind === 'endif') finder.close('#endif');
  if (kind === 'el' || kind === 'if') finder.open('#endif');
}

function followBracket(finder: GapFinder, character: string | undefined): void {
  if (character === '(') finder.open(')');
  else if (character === '{') finder.open('}');
  else if (character === ')' || character === '}') finder.close(character);
}

/**
 * The gaps that a scan can leave and still read the `wanted` spans, which are in order, as a whole scan would.
 * Each is a run of complete declarations or statements. Skimming is several times quicker than scanning,
 * because only brackets, comments, strings and directives take a step.
 */
export function skim(source: string, { boundary, modes }: Language, wanted: readonly Span[]): Span[] {
  if (!boundary) return [];

  const finder = new GapFinder(wanted);
  const boundaries = source.matchAll(boundary);
  let next = boundaries.next().value;
  let afterRule = 0;

  for (let position = 0; position < source.length && !finder.isDone; ) {
    const start = nextStop(source, position);

    for (; next && next.index + next[0].length <= start; next = boundaries.next().value) {
      if (next.index < afterRule) continue;

      const end = next.index + next[0].length;
      finder.code(position, end);
      finder.boundary(end);
      position = end;
    }
    finder.code(position, start);
    position = start;

    const rules = modes.code?.[source.charCodeAt(start)];
    for (let index = 0; rules && index < rules.length && position === start; index++) {
      const rule = rules[index] as Rule;
      position = endOf(rule.pattern, source, start);
      if (position === start) continue;
      if (rule.enter) return [];

      afterRule = position;
      if (rule.emit || rule.directive) finder.code(start, position);
      if (rule.directive) followDirective(finder, source, start);
    }

    if (position === start) {
      position = endOfPlainToken(source, start);
      finder.code(start, position);
      followBracket(finder, source[start]);
    }
  }
  return finder.finish(source.length);
}

import type { Finding } from '../findings.ts';
import { allIn, type Fields, firstIn, type Rule, upTo } from '../rule.ts';

/** A line of a stack, as V8 and Vitest print it. */
const stackLine = /^(?:# )?\s+(?:at|❯) /;

/** V8 writes `name (place)` or the place alone, and Vitest `name place`. */
const frame =
  /^(?:# )?\s*(?:❯ (?:[^\s/]+ )?|(?:at )?(?:async )?(?:[^(/]+ \()?)(?<file>(?:file:|node:)?[^\s:][^:]*):(?<line>\d+):(?<column>\d+)/;

export function framesIn(stack: string[]): Fields[] {
  return allIn(stack, frame);
}

/**
 * An error's text as a message and its detail. Assertion libraries open with a phrase that is the same for
 * every failure, so short values join it.
 */
export function assertionIn(text: string[]): Pick<Finding, 'message' | 'detail'> {
  const isLegend = (line: string): boolean =>
    /^\s*(?:\+ actual - expected|[-+] (?:Expected|Received)\b(?!:))/.test(line);
  const [opening = '', ...rest] = text.filter((line) => line.trim() !== '');
  const message = opening
    .trim()
    .replace(/^AssertionError(?: \[\w+\])?: | \/\/ (?:Object.is|deep) equality$/g, '');

  const values = rest.filter((line) => !isLegend(line)).map((line) => line.trim());
  const isStock = message.endsWith(':') || message.startsWith('expect(');
  if (isStock && values.length <= 2 && !rest.some(isLegend))
    return { message: [message, ...values].join(' ') };

  // Of a long diff, the lines that differ.
  const differing = rest.filter((line) => /^\s*[-+] /.test(line));
  return { message, detail: rest.length > 8 && differing.length > 0 ? differing : rest };
}

/** An error with its stack, as the runners print one. */
export function thrownIn(lines: string[]): Finding {
  const text = upTo(lines, /^\s+(?:at|❯) |^ +(?:> +)?\d+ \|/);
  return { ...assertionIn(text), frames: framesIn(lines.filter((line) => stackLine.test(line))) };
}

/** An uncaught error. In TAP, what a test's process printed is commented out. */
export const javascript: Rule[] = [
  {
    start: /^(?:# )?(?<message>(?:[A-Z]\w*)?Error(?: \[\w+\])?: .+)/,
    body: stackLine,
    read: ({ fields, body, before }, findings) => {
      const thrownAt = firstIn(before, /^(?:# )?(?<file>(?:file:\/\/)?\/[^:]+):(?<line>\d+)$/);
      const frames = [thrownAt, ...framesIn(body)];
      if (body.length === 0 && !thrownAt.file) return 'declined';
      return findings.add({ ...fields, frames, incidental: true });
    },
  },
];

import type { Finding, Findings } from '../findings.ts';
import { allIn, type Entry, type Fields, firstIn, pattern, type Rule, upTo } from '../rule.ts';

/** A line of a stack, as V8, Vitest and AVA print it. */
export const stackLine = /^(?:# )?\s+(?:at|❯|›) /;

/** V8 writes `name (place)` or the place alone, and Vitest `name place`. */
const frame =
  /^(?:# )?\s*(?:❯ (?:[^\s/]+ )?|(?:at |› )?(?:async )?(?:[^(/]+ \()?)(?<file>(?:file:|node:)?[^\s:][^:]*):(?<line>\d+):(?<column>\d+)/;

export function framesIn(stack: string[]): Fields[] {
  return allIn(stack, frame);
}

/** The frames among other lines. */
export function stackIn(lines: string[]): Fields[] {
  return framesIn(lines.filter((line) => stackLine.test(line)));
}

/** Whether the lines end in three blank ones, which is more than a message holds. */
export function followsGap(lines: string[]): boolean {
  return lines.at(-1) === '' && lines.at(-2) === '' && lines.at(-3) === '';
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
  return { ...assertionIn(text), frames: stackIn(lines) };
}

/** In TAP, what a test's process printed is commented out. Mocha announces a file that it could not load. */
const lead = /(?:# | Exception during run: )?/;
const source = pattern`^${lead}(?<file>(?:file:\/\/)?\/[^:]+):(?<line>\d+)$`;
const requireStack = /^(?:# )?Require stack:$/;
const ofMissingModule = /^(?:# )?(?:- \/| {2}(?:code|requireStack): | {4}'\/| {2}\]$|\}$)/;

function continues(line: string, { body: [second] }: Entry): boolean {
  if (stackLine.test(line)) return true;
  return second === undefined
    ? requireStack.test(line)
    : requireStack.test(second) && ofMissingModule.test(line);
}

function readUncaught({ fields: { message }, body, before }: Entry, findings: Findings): unknown {
  const thrownAt = firstIn(before, source);
  if (body.length === 0 && !thrownAt.file) return 'declined';
  if (findings.turnsAway('errors')) return;

  // A crash inside a dependency must say so, or the reader searches the project's own code for it.
  const frames = [thrownAt, ...stackIn(body)];
  const origin = frames.find(({ file }) => file);
  const inDependency = origin?.file?.includes('node_modules/') ? origin : undefined;
  const detail = inDependency && findings.ownFrame(frames) && [`thrown at ${origin?.file}:${origin?.line}`];
  return findings.add({ ...inDependency, message, frames, detail, incidental: true });
}

/** An uncaught error. */
export const javascript: Rule[] = [
  {
    start: pattern`^${lead}(?<message>(?:[A-Z]\w*)?Error(?: \[\w+\])?: .+)`,
    body: continues,
    read: readUncaught,
  },
];

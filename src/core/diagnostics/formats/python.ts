import type { Finding, Findings } from '../findings.ts';
import { allIn, type Entry, type Rule } from '../rule.ts';

const frame = /^ {2}File "(?<file>[^"]+)", line (?<line>\d+)/;
const opening = /^Traceback \(most recent call last\):$/;
const doctestFailed = /^AssertionError: Failed doctest test for /;
const chain = /^(?:The above exception was the direct cause|During handling of the above exception)/;

/** The frames are indented, and the exception after them is not. Another traceback may be chained to it. */
function continues(line: string, { body }: Entry): boolean {
  const last = body.length === 0 ? ' ' : body.at(-1) || body.at(-2);
  if (!last) return false;
  if (last.startsWith(' ') || opening.test(last)) return true;
  if (doctestFailed.test(last)) return frame.test(line);
  return line === '' || chain.test(line) || (chain.test(last) && opening.test(line));
}

/** The exception that ended a traceback, at the innermost frame that is the project's own. */
export function exceptionIn(lines: string[]): Finding {
  const exceptions = lines.filter(
    (line, index) => /^[A-Za-z_]/.test(line) && lines[index - 1]?.startsWith(' ') && !opening.test(line),
  );
  const frames = allIn(lines, frame).reverse();
  const detail = exceptions.slice(0, -1).map((earlier) => `after ${earlier}`);
  return { ...frames[0], frames, message: exceptions.at(-1), detail };
}

/** It is raised at each line that imports the name, and has one cause. */
export function isMissingImport({ message = '' }: Finding): boolean {
  return /^\s*(?:ModuleNotFoundError: No module named|ImportError: cannot import name)/.test(message);
}

function read({ first, body }: Entry, findings: Findings): void {
  // The examples that failed come next.
  if (body.some((line) => doctestFailed.test(line)) || findings.turnsAway('errors')) return;

  // Classes often share their tests' names. Since Python 3.11 the path ends with the name again.
  const { name, path, subtest = '' } = findings.notes.unittest ?? {};
  const owner = path?.split('.').findLast((part) => part !== name);
  const test = name && (owner ? `${owner}.${name}` : name) + subtest;
  findings.add({ ...exceptionIn([first, ...body]), test, incidental: !test });
}

/** Tracebacks and syntax errors. */
export const python: Rule[] = [
  { start: opening, body: continues, read, clears: 'unittest' },
  { start: frame, body: continues, read, clears: 'unittest' },
  { start: doctestFailed, body: frame, clears: 'unittest' },
];

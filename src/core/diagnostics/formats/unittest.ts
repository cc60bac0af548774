import { countsIn } from '../counts.ts';
import type { Findings } from '../findings.ts';
import type { Entry, Rule } from '../rule.ts';
import { exceptionIn, isMissingImport } from './python.ts';

const mostSubtested = 1_000;
const divider = /^(?:-{70}|={70})$/;
const loaderFrame = /unittest\/loader\.py"|"<frozen /;

/** unittest makes up a failed test for each name that it cannot load. */
function readUnloaded({ body }: Entry, findings: Findings): unknown {
  if (body.some((line) => line.startsWith('  File "') && !loaderFrame.test(line))) {
    if (findings.turnsAway('errors')) return;

    const exception = exceptionIn(body);
    return findings.add({ ...exception, global: isMissingImport(exception) });
  }

  // No code but the loader's ran, so nothing has that name.
  findings.unittest.ran--;
  findings.unittest.failed--;
  return 'declined';
}

/** The summary counts each subtest and fixture that failed, but only whole tests as run. */
function readHeading({ fields: { name = '', path, subtest } }: Entry, { unittest }: Findings): void {
  if (/^(?:setUp|tearDown)(?:Class|Module)$/.test(name)) unittest.ran++;
  if (!subtest && unittest.subtested.size === 0) return;

  const test = `${path} ${name}`;
  if (unittest.subtested.has(test)) unittest.failed--;
  else if (subtest && unittest.subtested.size < mostSubtested) unittest.subtested.add(structuredClone(test));
}

function readSummary({ fields, body }: Entry, findings: Findings): void {
  const printed = countsIn(body.join().replace(/([a-z][a-z ]{0,30})=(\d+)/g, '$2 $1'));
  const ran = Number(fields.count) + findings.unittest.ran;
  const failed = Math.max(0, printed.failed + findings.unittest.failed);

  findings.count({ ...printed, passed: Math.max(0, ran - failed - printed.skipped), failed });
  findings.unittest = { ran: 0, failed: 0, subtested: new Set() };
}

/** The traceback under a heading is read as any other is. */
export const unittest: Rule[] = [
  {
    start: /^ERROR: \S.{0,300} \(unittest\.loader\._FailedTest\b/,
    body: (line, { body }) => body.length === 0 || !divider.test(line),
    read: readUnloaded,
  },
  {
    start: /^(?:FAIL|ERROR): (?<name>\w+) \((?<path>[\w.]+)\)(?<subtest> [[(].*)?/,
    read: readHeading,
    leaves: 'unittest',
  },
  {
    start: /^Ran (?<count>\d+) tests? in [\d.]+s$/,
    body: /^$|^(?:OK|FAILED|NO TESTS RAN)(?: \(|$)/,
    read: readSummary,
  },
];

import { countsIn } from '../counts.ts';
import type { Finding, Findings } from '../findings.ts';
import { anyOf, type Entry, firstIn, type Rule } from '../rule.ts';
import { assertionIn, followsGap, stackIn, stackLine } from './javascript.ts';

const divider = '  ─';
const summary =
  /^ {2}\d+ (?:(?:test|hook)s? (?:passed|failed|skipped|todo)|(?:known failure|uncaught exception|unhandled rejection)s?)(?: \[[\d:]+\])?$/;
const place = /^ {2}(?<file>[^\s›][^:]*\.[cm]?[jt]sx?):(?<line>\d+)$/;
const sourceOrLog = /^ {3,}(?:\d+:|ℹ)(?: |$)/;
const notText = anyOf(/^\s*$/, place, sourceOrLog, stackLine);

function failureIn(report: string[]): Finding {
  const text = report.filter((line) => !notText.test(line));
  const where = { ...firstIn(report, place), frames: stackIn(report) };

  // A thrown error is shown as an object, after a stock phrase.
  const { type } = firstIn(text.slice(1, 2), /^ {2}(?<type>\w*Error) \{$/);
  const { message } = firstIn(text, /^ {4}message: ['`](?<message>.*?)(?:['`],|␊)$/);
  if (type && message && /^ {2}(?:Error thrown|Rejected promise)/.test(text[0] ?? '')) {
    return { ...where, message: `${type}: ${message.replaceAll("\\'", "'")}` };
  }
  return { ...where, ...assertionIn(text.filter((line, index) => index === 0 || line !== text[0])) };
}

function isInList(line: string): boolean {
  return line.startsWith('  ') && line !== divider && !summary.test(line);
}

function readSummary({ first, body }: Entry, findings: Findings): void {
  const text = [first, ...body].join();
  const known = Number(/(\d+) known/.exec(text)?.[1] ?? 0);
  const { passed, failed, skipped } = countsIn(text.replace(/ (?:test|hook)s?/g, ''));

  // Once a test has failed, the summary leaves out those that passed. A known failure has a tick too.
  const ticked = failed > 0 ? Math.max(0, findings.ticks - known) : 0;
  findings.count({ passed: passed || ticked, failed, skipped: skipped + known });
}

export const ava: Rule[] = [
  {
    // Taken in runs, for speed, that are too short to lose their middle.
    start: /^ {2}✔ /,
    body: (line, { body }) => body.length < 100 && line.startsWith('  ✔ '),
    read: ({ body }, findings) => {
      findings.ticks += 1 + body.length;
    },
  },
  {
    // Between two dividers, each failure opens with its bare title.
    start: /^ {2}─$/,
    body: (line, { first, body }) =>
      line === '' || (first !== divider && isInList(line) && !followsGap(body)),
    again: (line) => isInList(line) && !line.startsWith('  `--fail-fast`'),
    read: ({ first, body }, findings) => {
      if (first === divider || findings.turnsAway('errors')) return;
      findings.add({ ...failureIn(body), test: first.trim() });
    },
  },
  {
    start: /^ {2}(?:Uncaught exception|Unhandled rejection) in (?<file>.+)/,
    body: /^$|^ {2}(?![✔✘✖─]|- \[|Uncaught exception in |Unhandled rejection in )/,
    read: ({ fields, body }, findings) =>
      findings.turnsAway('errors') || findings.add({ ...fields, ...failureIn(body) }),
  },
  { start: summary, body: summary, read: readSummary },
  {
    start: /^ {2}[✘✖] (?:Couldn’t find any |Based on your configuration, )/,
    read: (_, findings) => findings.count(),
  },
];

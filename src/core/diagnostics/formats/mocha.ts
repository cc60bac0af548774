import { countAsPrinted } from '../counts.ts';
import type { Findings } from '../findings.ts';
import { type Entry, firstIn, type Rule, upTo } from '../rule.ts';
import { assertionIn, followsGap, stackIn, stackLine } from './javascript.ts';

const heading = /^ {2}(?<number>\d+)\) (?<title>.+)/;
const legend = /^ {6}\+ expected - actual$/;

/** Only the first line of a message is indented, so a failure ends with its stack. */
function continues(line: string, { body }: Entry): boolean {
  if (line === '' || line.startsWith('   ')) return true;
  return !heading.test(line) && !followsGap(body) && !stackLine.test(body.at(-1) || body.at(-2) || '');
}

function read({ fields: { number, title = '' }, body }: Entry, findings: Findings): void {
  // A later run numbers its failures in the same way as they happen.
  if (findings.notes.mocha?.count === number) findings.notes.mocha = undefined;
  if (findings.turnsAway('errors')) return;

  const titles = upTo(body, /^(?! {7})/);
  const report = upTo(body.slice(titles.length), stackLine);
  const text = upTo(report, legend);
  const { message, detail } = assertionIn(text);
  const diff = report.slice(text.length).filter((line) => /^ {6}[-+]/.test(line));
  const hasOwnValues = text.filter((line) => line.trim() !== '').length > 1;

  findings.add({
    ...firstIn(text, /^ +Error: Timeout of .* \((?<file>\/.+)\)$/),
    frames: stackIn(body),
    test: [title, ...titles.map((line) => line.trim())].join(' > ').replace(/:$/, ''),
    message: message?.replace(/^(Error: Timeout of \w+ exceeded)\..*/, '$1'),
    detail: hasOwnValues ? detail : diff,
  });
}

export const mocha: Rule[] = [
  { start: /^ {2}(?<summary>\d+ (?:passing|pending))(?: \(\w+\))?$/, read: countAsPrinted },
  { start: /^ {2}(?<count>\d+) (?<outcome>failing)$/, read: countAsPrinted, leaves: 'mocha' },
  { start: heading, within: 'mocha', body: continues, read },
  {
    start: /^Warning: Cannot find any files matching pattern "(?<pattern>.+)"$/,
    read: ({ fields: { pattern = '' } }, findings) => findings.noteUnmatched(pattern),
  },
  { start: /^Error: No test files found(?:$|: ")/, read: (_, findings) => findings.count() },
];

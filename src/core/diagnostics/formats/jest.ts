import { numberOf, type Rule } from '../rule.ts';
import { thrownIn } from './javascript.ts';

const indented = /^$|^ {4}/;

/** Jest, and the summary that Vitest took from it. */
export const jest: Rule[] = [
  {
    start:
      /^ ?FAIL +(?:[^\s/]+ +)?(?<file>(?:\S+|[^\s>][^>[]*[./](?:test|spec|__tests__\/[^>[]{1,200}))\.[cm]?[jt]sx?)(?: \(.*\))?$/,
    read: ({ fields: { file = '' } }, { notes }) => void notes.set('jest file', [file]),
  },
  { start: /^ {2}● Console$/, body: indented },
  {
    start: /^ {2}● (?<test>.+)/,
    within: 'jest file',
    body: indented,
    read: ({ fields, body }, findings) => {
      const [file] = findings.notes.get('jest file') ?? [];
      const test = fields.test === 'Test suite failed to run' ? undefined : fields.test;
      if (findings.notes.has('jest summary') || findings.turnsAway('errors')) return;
      findings.add({ ...thrownIn(body), file, test });
    },
  },
  { start: /^Summary of all failing tests$/, read: (_, { notes }) => void notes.set('jest summary', []) },
  {
    start: /^(?:Tests: +| +Tests {2})(?<summary>\d.*(?: total|\(\d+\))|no tests)$/,
    read: ({ fields: { summary } }, findings) => {
      findings.notes.delete('jest summary');
      findings.count({
        passed: numberOf(summary, 'passed'),
        failed: numberOf(summary, 'failed'),
        skipped: numberOf(summary, 'skipped', 'todo'),
      });
    },
  },
  { start: /^No test(?:s| files) found(?:, exiting| related to)/, read: (_, findings) => findings.count() },
  { start: /^(?:Test Suites: |Snapshots: |Time: +[\d.]+ m?s|Ran all test suites)/ },
];

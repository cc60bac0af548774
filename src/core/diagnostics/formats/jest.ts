import { countAsPrinted } from '../counts.ts';
import type { Rule } from '../rule.ts';
import { thrownIn } from './javascript.ts';
import { typeErrorsIn } from './tsc.ts';

const indented = /^$|^ {4}/;

/** Jest, and the summary that Vitest took from it. */
export const jest: Rule[] = [
  {
    start:
      /^ ?FAIL +(?:[^\s/]+ +)?(?<file>(?:\S+|[^\s>][^>[]*[./](?:test|spec|__tests__\/[^>[]{1,200}))\.[cm]?[jt]sx?)(?: \(.*\))?$/,
    leaves: 'jestHeading',
  },
  { start: /^ {2}● Console$/, body: indented },
  {
    start: /^ {2}● (?<test>.+)/,
    within: 'jestHeading',
    body: indented,
    read: ({ fields, body }, findings) => {
      const { jestHeading, jestSummary } = findings.notes;
      const test = fields.test === 'Test suite failed to run' ? undefined : fields.test;
      if (jestSummary || findings.turnsAway('errors')) return;

      const typeErrors = test ? [] : typeErrorsIn(body);
      for (const each of typeErrors) findings.add(each);
      if (typeErrors.length === 0) findings.add({ ...thrownIn(body), file: jestHeading?.file, test });
    },
  },
  { start: /^Summary of all failing tests$/, leaves: 'jestSummary' },
  {
    start: /^(?:Tests: +| +Tests {2})(?<summary>\d.*(?: total|\(\d+\))|no tests)$/,
    read: countAsPrinted,
    clears: 'jestSummary',
  },
  { start: /^No test(?:s| files) found(?:, exiting| related to)/, read: (_, findings) => findings.count() },
  { start: /^(?:Test Suites: |Snapshots: |Time: +[\d.]+ m?s|Ran all test suites)/ },
];

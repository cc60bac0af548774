import { kindOf } from '../findings.ts';
import type { Rule } from '../rule.ts';

/** ESLint's default format: a file's name on a line of its own, then its problems. */
export const eslint: Rule[] = [
  {
    start: /^ +(?<line>\d+):(?<column>\d+) +(?<severity>error|warning) +(?<text>\S.*)/,
    read: ({ fields: { line, column, severity, text = '' }, before }, findings) => {
      // A message of several lines comes between the name and the next problem.
      const heading = before.findLast((line) => /^\/.*\.\w+$/.test(line));
      if (heading) findings.notes.eslintHeading = { file: heading };
      if (findings.turnsAway(kindOf(severity))) return;

      const gap = text.lastIndexOf('  ');
      const [message, code] = gap === -1 ? [text] : [text.slice(0, gap).trimEnd(), text.slice(gap + 2)];
      findings.add({ file: findings.notes.eslintHeading?.file, line, column, severity, message, code });
    },
  },
  { start: /^✖ \d+ problems? \(/, body: /^ +\d+ errors? and / },
  {
    start: /^ESLint found too many warnings/,
    read: (_, findings) => {
      findings.warningsFail = true;
    },
  },
];

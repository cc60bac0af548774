import type { Rule } from '../rule.ts';

const countedAs = {
  pass: 'passed',
  fail: 'failed',
  cancelled: 'failed',
  skipped: 'skipped',
  todo: 'skipped',
};

export const nodeTest: Rule[] = [
  {
    start: /^[#ℹ] (?<kind>pass|fail|cancelled|skipped|todo) +(?<count>\d+)$/,
    read: ({ fields: { kind, count } }, findings) =>
      findings.count({ [countedAs[kind as keyof typeof countedAs]]: Number(count) }),
  },
];

import type { TestCounts } from './digest.ts';
import type { Findings } from './findings.ts';
import type { Entry } from './rule.ts';

/** What the runners call each outcome. */
const outcomeWords = {
  passed: 'passed passing pass xpassed measured',
  failed: 'failed failing fail failures error errors cancelled unexpected',
  skipped: 'skipped skip pending todo ignored xfailed',
};

type Outcome = keyof typeof outcomeWords;

const outcomes = new Map(
  Object.entries(outcomeWords).flatMap(([outcome, words]) =>
    words.split(' ').map((word) => [word, outcome as Outcome]),
  ),
);

/** The counts in a summary such as `2 failed, 5 passed`. */
export function countsIn(summary: string): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };

  for (const phrase of summary.match(/\b\d+ [a-z]+/g) ?? []) {
    const outcome = outcomes.get(phrase.slice(phrase.indexOf(' ') + 1));
    if (outcome) counts[outcome] += Number.parseInt(phrase, 10);
  }
  return counts;
}

/** For a rule with the group `summary`, or with `outcome` and its `count`. */
export function countAsPrinted({ fields }: Entry, findings: Findings): void {
  const { summary, outcome = '', count = 1 } = fields;
  findings.count(countsIn(summary ?? `${count} ${outcome.toLowerCase()}`));
}

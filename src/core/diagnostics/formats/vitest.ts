import { allIn, type Rule } from '../rule.ts';
import { thrownIn } from './javascript.ts';

const heading = /^ FAIL {2}(?:\|[^|]+\| | \S+ {2})?(?<file>[^\s>[][^>]*?) (?:> (?<test>.+)|\[ .+ \])$/;

export const vitest: Rule[] = [
  {
    start: /^ RUN {2}v[\d.]+\S* (?<folder>\/.*)/,
    read: ({ fields: { folder = '' } }, findings) => {
      findings.folders = [folder];
    },
  },
  {
    // Tests that failed alike are listed together, above one error.
    start: heading,
    body: (line) => !line.startsWith('⎯'),
    read: ({ first, body }, findings) => {
      const failed = allIn([first, ...body], heading).filter(() => !findings.turnsAway('errors'));
      if (failed.length === 0) return;

      const thrown = thrownIn(body.filter((line) => !heading.test(line)));
      for (const fields of failed) findings.add({ ...fields, ...thrown });
    },
  },
  { start: /^(?:⎯+(?:\[\d+\/\d+\]| Failed \w+ \d+ )⎯| Test Files {2}| {3}(?:Start at|Duration) {2})/ },
];

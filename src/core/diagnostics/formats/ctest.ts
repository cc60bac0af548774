import { afterPosition, allIn, pattern, type Rule, upTo } from '../rule.ts';

const result = / *\d+\/\d+ Test +#(?<number>\d+): (?<test>.+?) \.* {0,3}/;
const numberedOutput = /^(?<number>\d+): (?!Test |Working Dir)(?<text>.*)/;
const nextTest = /^ +Start +\d+: |^ *\d+\/\d+ Test +#\d+: |^\d+% tests passed/;

/** As assert, GoogleTest, Catch2, Unity and most home-made macros print a place. */
const placed = /(?:^|\s)(?<file>(?:\/[^:]{1,300}|[^\s:]+)\.\w+):(?<line>\d+):? ?(?<message>.*)/;
const endOfAssertion = /^\[ +[A-Z]+ +\]|:\d+: (?:Failure|FAILED)/;
const failure = /fail|assert|error|expect/i;

/** A test that chose to exit has most likely just said why, in whatever words. One that crashed has not. */
function assertionAt(output: string[], hasExited: boolean): number {
  const telling = output.findIndex((line) => failure.test(line) && placed.test(line));
  const index = telling === -1 ? output.findIndex((line) => failure.test(line)) : telling;
  if (index !== -1 || !hasExited) return index;

  return output.findLastIndex((line) => afterPosition.test(line) && placed.test(line));
}

export const ctest: Rule[] = [
  { start: pattern`^${result}Passed +[\d.]+ sec`, read: (_, findings) => findings.count({ passed: 1 }) },
  {
    start: pattern`^${result}\*\*\*(?:Skipped|Not Run \(Disabled\))`,
    read: (_, findings) => findings.count({ skipped: 1 }),
  },
  {
    start: pattern`^${result}(?<cause>[A-Z][a-z ]{1,40})?\*\*\*(?<status>.+)`,
    body: (line) => !nextTest.test(line),
    read: ({ fields: { number, test, cause, status = '' }, body, before }, findings) => {
      findings.count({ failed: 1 });
      if (findings.turnsAway('errors')) return;

      // With -V, a test's output comes first, under its number.
      const verbose = allIn(before, numberedOutput).filter((each) => each.number === number);
      const output = [...verbose.map(({ text = '' }) => text), ...body].filter((line) => line.trim() !== '');

      const index = assertionAt(output, status.startsWith('Failed'));
      const { file, line, message = output[index] } = placed.exec(output[index] ?? '')?.groups ?? {};
      const rest = index === -1 ? output.slice(-4) : upTo(output.slice(index + 1, index + 7), endOfAssertion);
      const isBare = /^(?:Failure|FAILED:)$/.test(message ?? '');

      findings.add({
        file,
        line,
        test,
        message: (isBare ? rest.shift() : message) ?? cause ?? status.replace(/[\d.]{1,12} sec$/, ''),
        detail: rest,
      });
    },
  },
  { start: /^No tests were found!!!/, read: (_, findings) => findings.count() },
  { start: /^The following tests (?:FAILED|did not run):/, body: /^\t/ },
  { start: /^(?:\d+% tests passed, |Errors while running CTest|Total Test time|Use "--rerun-failed)/ },
];

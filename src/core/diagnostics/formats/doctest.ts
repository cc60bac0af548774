import type { Findings } from '../findings.ts';
import { type Entry, type Rule, upTo } from '../rule.ts';
import { exceptionIn } from './python.ts';

/** The indented lines under a heading. */
function under(report: string[], heading: string): string[] {
  const index = report.indexOf(heading);
  const lines = index === -1 ? [] : upTo(report.slice(index + 1), /^\S/);
  return lines.filter((line) => line !== '').map((line) => line.slice(4));
}

function read({ fields, body }: Entry, findings: Findings): unknown {
  if (body[0] !== 'Failed example:') return 'declined';
  if (findings.turnsAway('errors')) return;

  const [example = ''] = under(body, 'Failed example:');
  const traceback = under(body, 'Exception raised:');
  if (traceback.length > 0) {
    const { frames, message } = exceptionIn(traceback);
    return findings.add({ ...fields, frames, message, detail: [`>>> ${example}`] });
  }

  const [expected, got] = [under(body, 'Expected:'), under(body, 'Got:')];
  const isShort = expected.length <= 1 && got.length <= 1 && expected.length + got.length > 0;
  const values = `expected ${expected[0] ?? 'nothing'}, got ${got[0] ?? 'nothing'}`;
  return findings.add({
    ...fields,
    message: `${example}: ${isShort ? values : 'wrong output'}`,
    detail: isShort ? [] : body.slice(upTo(body, /^(?:Expected|Differences)/).length),
  });
}

/** A failed example, as doctest prints it alone or under unittest. */
export const doctest: Rule[] = [
  {
    start: /^File "(?<file>[^"]+)", line (?<line>\d+|\?), in (?<test>\S+)$/,
    body: /^(?:$| {4}|Failed example:|Expected|Got|Exception raised:|Differences )/,
    read,
  },
];

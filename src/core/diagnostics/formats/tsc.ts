import { type Findings, kindOf } from '../findings.ts';
import { allIn, type Entry, type Fields, file, pattern, position, type Rule } from '../rule.ts';

const message = /(?<severity>error|warning) (?<code>TS\d+): (?<message>.+)/;
const quoted = pattern`^ +${file}${position} - ${message}`;
const syntaxError = /expected\.$|^Unterminated|^Invalid character/;

/** The errors that a runner such as ts-jest quotes, indented, in its own report. */
export function typeErrorsIn(lines: string[]): Fields[] {
  return allIn(lines, quoted);
}

function read({ fields, body }: Entry, findings: Findings): void {
  if (findings.turnsAway(kindOf(fields.severity))) return;

  const derails = /^TS1\d{3}$/.test(fields.code ?? '') && syntaxError.test(fields.message ?? '');
  findings.add({ ...fields, detail: body.slice(0, 3), derails: derails && 'file' });
}

export const tsc: Rule[] = [
  { cue: / TS\d/, start: pattern`^${file}\((?<line>\d+),(?<column>\d+)\): ${message}`, body: /^ {2}/, read },
  { cue: / TS\d/, start: pattern`^${file}${position} - ${message}`, body: /^ {2}/, read },
  { start: pattern`^${message}`, body: /^ {2}/, read },
  { start: /^Found \d+ errors?\b/ },
];

import { type Findings, kindOf } from '../findings.ts';
import { type Entry, file, pattern, position, type Rule } from '../rule.ts';

const message = /(?<severity>error|warning) (?<code>TS\d+): (?<message>.+)/;
const syntaxError = /expected\.$|^Unterminated|^Invalid character/;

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

import type { Findings } from '../findings.ts';
import { afterPosition, type Fields, firstIn, pattern, position, type Rule } from '../rule.ts';
import { arrow } from './rust.ts';

const heading =
  /(?<code>[A-Z]{1,5}\d{3,4}(?= )|(?:[a-z]+(?:-[a-z]+)+|unformatted|SyntaxError)(?=:)):? (?:\[\*\] )?(?<message>.+)/;
const headingLine = pattern`^${heading}`;
const snippet = /^[ \d]+(?:[|+-]|= )|^(?:help|note): /;

function add(fields: Fields, body: string[], findings: Findings): void {
  if (findings.turnsAway('errors')) return;

  const { help = '' } = firstIn(body, /(?<help>help: .+)/);
  findings.add({ ...fields, detail: [help], derails: /syntax/i.test(fields.code ?? '') && 'file' });
}

export const ruff: Rule[] = [
  {
    cue: afterPosition,
    start: pattern`^(?<file>[^\s:][^:]*\.pyi?)${position}: ${heading}`,
    body: snippet,
    read: ({ fields, body }, findings) => add(fields, body, findings),
  },
  {
    start: arrow,
    body: snippet,
    read: ({ fields, body, before }, findings) => {
      const named = headingLine.exec(before.at(-1) ?? '')?.groups;
      return named ? add({ ...fields, ...named }, body, findings) : 'declined';
    },
  },
  {
    start: /^Would reformat: (?<file>.+)/,
    read: ({ fields }, findings) => findings.add({ ...fields, message: 'File would be reformatted' }),
  },
];

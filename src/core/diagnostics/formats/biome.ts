import { firstIn, pattern, position, type Rule } from '../rule.ts';

const markedMessage = /^ {2}(?<mark>[×✖!⚠iℹ]) (?<message>.+)/;

export const biome: Rule[] = [
  {
    cue: /━/,
    start: pattern`^(?:(?<file>[^\s:][^:]*?)(?:${position})? )?(?<code>[a-z][\w/]*) +(?:[A-Z]+ +){0,3}━{5}`,
    body: /^$|^ {2}/,
    read: ({ fields, body }, findings) => {
      const { mark = '×', message = '' } = firstIn(body, markedMessage);
      if (message.startsWith('Some warnings were emitted')) findings.warningsFail = true;
      if (/^Some \w+ were emitted/.test(message)) return;

      const { source = '' } = firstIn(body, /^ +> +\d+ │ (?<source>.+)/);
      findings.add({
        ...fields,
        severity: '×✖'.includes(mark) ? 'error' : 'warning',
        message: message.replace(/^Formatter would have printed.*/, 'The file is not formatted.'),
        detail: [source],
        derails: fields.code === 'parse' && 'file',
      });
    },
  },
  {
    start: /^Diagnostics not shown: (?<count>\d+)/,
    read: ({ fields }, { dropped }) => {
      dropped.errors += Number(fields.count);
    },
  },
  { start: /^(?:Found \d+ (?:warning|info)s?\.$|Checked \d+ files? in )/ },
];

import { allIn, type Rule, upTo } from '../rule.ts';

export const cmake: Rule[] = [
  {
    start:
      /^CMake (?:Deprecation )?(?<severity>Error|Warning)(?: \(dev\))?(?: (?:at|in) (?<file>[^:]+)(?::(?<line>\d+))?(?: \((?<code>\w+)\))?)?:(?<message>.*)/,
    body: /^$|^ {2}|^Call Stack/,
    read: ({ fields, body }, findings) => {
      const text = [fields.message, ...upTo(body, /^Call Stack/)].join('\n').trim();
      const paragraphs = text.split(/\n\n+/).map((paragraph) => paragraph.replace(/\s+/g, ' ').trim());
      const opening = paragraphs[0]?.endsWith(':') ? 2 : 1;

      findings.add({
        ...fields,
        severity: fields.severity?.toLowerCase(),
        message: paragraphs.slice(0, opening).join(' '),
        detail: paragraphs.slice(opening, opening + 2),
        frames: [fields, ...allIn(body, /^ {2}(?<file>[^:]+):(?<line>\d+) \(\w+\)$/)],
        derails: 'line',
      });
    },
  },
  { start: /^(?:-- Configuring incomplete, errors occurred|CMake Generate step failed|See also ".+\.log")/ },
];

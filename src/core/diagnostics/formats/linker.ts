import { addAsPrinted, allIn, pattern, type Rule } from '../rule.ts';

const ld = /(?:\/[^:]*[/-]|[^\s:]*[/-])?(?:ld(?:\.\w+|64\.lld)?|lld|mold)/;
const afterLinker = /ld(?:\.\w+)?:/;
const source = /(?:[^\s:][^:]*\.o(?:bj)?\)?:)?(?:(?<file>[^\s:(][^:]*):)?(?:(?<line>\d+):)?(?:\([^)]*\):)?/;
const reference = /^\W*referenced by [^(]+ \((?<file>[^:]+):(?<line>\d+)\)|^\W*referenced by (?<bare>[^:]+)$/;

/** GNU ld, lld and Apple's ld. */
export const linker: Rule[] = [
  { cue: afterLinker, start: pattern`^${ld}: [^:]+: in function ` },
  { cue: /undefined ref/, start: pattern`^(?:${ld}: )?${source} more undefined references to ` },
  {
    cue: /undefined ref|multiple def/,
    start: pattern`^(?:${ld}: )?${source} (?<message>undefined reference to .+|multiple definition of [^;]+)(?:; (?<first>.+))?`,
    read: ({ fields: { first, ...fields } }, findings) =>
      findings.add({ ...fields, global: true, detail: first ? [first.replace(/^[^:]+\.o:/, '')] : [] }),
  },
  {
    // The line that follows says by how much, which is the better cause.
    cue: afterLinker,
    start: pattern`^${ld}: [^:]+ (?<message>section \S+ will not fit in region .+)`,
    read: ({ fields }, findings) => findings.add({ ...fields, cascade: true }),
  },
  {
    cue: afterLinker,
    start: pattern`^${ld}:(?<file>[^\s:][^:]*):(?<line>\d+):? (?:(?<severity>warning): )?(?<message>.+)`,
    read: addAsPrinted,
  },
  {
    start: /^ {2}"?(?<symbol>[^\s"][^"]*)"?, referenced from:$/,
    body: /^ {6}/,
    read: ({ fields, body }, findings) =>
      findings.add({ message: `undefined symbol: ${fields.symbol}`, detail: body, global: true }),
  },
  { start: /^ld: (?:symbol\(s\) not found|Undefined symbols)/ },
  {
    cue: afterLinker,
    start: pattern`^${ld}: (?:(?<severity>error|warning): )?(?<message>.+)`,
    body: /^>>>/,
    read: ({ fields, body }, findings) => {
      const severity = /\b(?:warning|NOTE): /.test(fields.message ?? '') ? 'warning' : fields.severity;
      const frames = allIn(body, reference).map(({ file, line, bare }) => ({ file: file ?? bare, line }));
      findings.add({ ...fields, severity, frames, global: true });
    },
  },
];

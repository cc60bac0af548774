import { allIn, file, pattern, position, type Rule } from '../rule.ts';

const syntaxError =
  /^(?:expected|missing terminating|unterminated|stray|illegal start|reached end of file)|expected$/;
const trailingCode = /^(?<message>.*\S) +\[(?:-Werror[=,])?(?<code>-?[\w=+,.#-]+)\]$/;
const note = pattern`^${file}${position}: note: (?<message>.+)`;

/** gcc, clang and their assemblers, and tools that print as they do: javac and mypy. */
export const gcc: Rule[] = [
  {
    start: pattern`^${file}${position}: (?:fatal )?(?<severity>[Ee]rror|[Ww]arning): (?<message>.+)`,
    body: pattern`^ +\d* \||^ +\+\+\+ \||^[^:]+:\d+(?::\d+)?: note: `,
    read: ({ fields, body }, findings) => {
      const { message = '', severity } = fields;
      findings.add({
        ...fields,
        ...trailingCode.exec(message)?.groups,
        severity: severity?.toLowerCase(),
        detail: [...body.slice(0, 1), ...allIn(body, note).map((each) => `note: ${each.message}`)],
        derails: syntaxError.test(message),
      });
    },
  },
];

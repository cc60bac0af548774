import { addAsPrinted, file, pattern, type Rule } from '../rule.ts';

/** `prettier --check`. Other tools write `[warn]` and `[error]` too. */
export const prettier: Rule[] = [
  { start: /^Checking formatting\.\.\.$/, leaves: 'prettier' },
  {
    start: /^(?:\[warn\] Code style issues|All matched files use Prettier|Error occurred when checking code)/,
    clears: 'prettier',
  },
  {
    start: pattern`^\[warn\] ${file}$`,
    within: 'prettier',
    read: ({ fields }, findings) => findings.add({ ...fields, message: 'Prettier would reformat the file' }),
  },
  {
    start: pattern`^\[error\] ${file}: (?<message>.+) \((?<line>\d+):(?<column>\d+)\)$`,
    within: 'prettier',
    body: /^\[error\] [ >\d]+\|/,
    read: addAsPrinted,
  },
];

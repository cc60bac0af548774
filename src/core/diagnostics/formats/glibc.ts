import { afterPosition, file, pattern, type Rule } from '../rule.ts';

/** A failed `assert`. libtool runs a program that is not yet installed under the prefix `lt-`. */
export const glibc: Rule[] = [
  {
    cue: afterPosition,
    start: pattern`^(?:lt-)?(?<program>[^\s:]+): ${file}:(?<line>\d+): .{1,300}?: (?<message>Assertion [\x60'‘].+)`,
    // A test may expect its child to abort.
    read: ({ fields }, findings) => findings.add({ ...fields, incidental: true }),
  },
];

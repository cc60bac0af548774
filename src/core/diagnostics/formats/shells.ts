import type { Findings } from '../findings.ts';
import { type Entry, pattern, type Rule } from '../rule.ts';

const shell = /(?:\S*\/)?(?:ba|da|z|m?k|a)?sh\d*|\(eval\)/;

/** A bare word before a number may be a log's level, as in `ERROR: 404`. Only bash writes `line`. */
const script = /(?=[^:[]*[./]|[^:]*: line )(?<file>[^\s:\d][^:]*?)/;

/** A shell or a script with the line that it was on, or a shell alone. */
const speaker = pattern`(?:E: )?(?:(?:${shell}|${script})(?:: line |: ?|\[)(?<line>\d+)\]?|${shell})`;
const builtIn = /(?:exec|eval\S*): (?:line \d+: )?/;

/** Programs that start another one, and report it as a shell would. */
const launcher = /(?:\S*\/)?(?:env|xargs|g?make(?:\[\d+\])?|sudo)|\w+(?=: failed to run command)/;

const command = /(?<command>[^\s:]+)/;
const missing = /(?:[Cc]ommand |inaccessible or )?not found/;
const unusable =
  /(?<reason>No such file or directory|(?:can't execute: )?Permission denied|bad interpreter.*|cannot execute.*)/;

const cue =
  /: (?:[Cc]ommand not|not found|inaccessible|[Nn]o such|[Pp]ermission|bad interp|cannot exec|The term)/;

function read({ fields: { file, line, command, reason } }: Entry, findings: Findings): void {
  findings.add({
    frames: [{ file, line }],
    message: `${command}: ${reason ?? 'command not found'}`,
    global: true,
    // A script may try a command and do without it.
    incidental: true,
  });
}

/** A command that could not be started, in the words of each shell. */
export const shells: Rule[] = [
  ...[
    pattern`^${speaker}: (?:${builtIn})?${command}: (?:${missing}|${unusable})$`,
    pattern`^${speaker}: (?:command not found|(?<reason>no such file or directory|permission denied)): ${command}$`,
    pattern`^(?:${launcher}): (?:failed to run command )?[‘']?(?<command>[^\s:‘’']+)[’']?: (?:No such file or directory|${missing})$`,
    pattern`^${command}: (?:Command not found\.$|The term '.+' is not recognized as )`,
  ].map((start) => ({ cue, start, read })),
  { start: pattern`^fish: Unknown command: ${command}$`, read },
  { start: /^ +[:·] +(?:`--|╰──) Command `(?<command>[^`]+)` not found$/, read },
  {
    start: /^error: [Rr]ecipe `[^`]+` with shebang `#!(?<command>[^`]+)` execution error: No such file/,
    read,
  },
];

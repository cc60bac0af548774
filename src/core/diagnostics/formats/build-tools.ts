import { addAsPrinted, afterPosition, type Rule } from '../rule.ts';

/** just, make, Ninja and npm: where they are, and their reports of a failure that another tool explained. */
export const buildTools: Rule[] = [
  {
    start: /^(?:g?make(?:\[\d+\])?|ninja): (?<verb>Entering|Leaving) directory [`'‘](?<folder>.+)['’]$/,
    read: ({ fields: { verb, folder = '' } }, findings) => {
      const others = findings.folders.filter((each) => each !== folder).slice(-20);
      findings.folders = verb === 'Entering' ? [...others, folder] : others;
    },
  },
  {
    start:
      /^(?:g?make(?:\[\d+\])?: \*\*\*|ninja: error:) (?<message>No rule to make target .+|.+ missing and no known rule.+)/,
    read: addAsPrinted,
  },
  {
    cue: afterPosition,
    start: /^(?<file>[^\s:][^:]*):(?<line>\d+): \*\*\* (?<message>.+)/,
    read: addAsPrinted,
  },
  { start: /^g?make(?:\[\d+\])?: (?:\*\*\* (?:\[.*\] Error \d|Waiting for)|Target .* not remade)/ },
  { start: /^ninja: build stopped/ },
  { start: /^error: [Rr]ecipe `[^`]+` failed (?:on line \d+ )?with exit code/ },
  { start: /^npm (?:error|ERR!) (?:Lifecycle script|code \d|path |workspace |location |command )/ },
];

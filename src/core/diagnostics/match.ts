import { rules } from './formats/index.ts';
import { anyOf, type Rule } from './rule.ts';

/*
 * Nearly every line starts no entry, so that answer must be quick. Starts that begin with fixed text fail at
 * once, and are tried as one pattern. Those that begin with a path would each read the whole line, so they
 * wait for their cue.
 */

const fixed = rules.filter(({ cue }) => !cue);
const cued = rules.filter(({ cue }) => cue);

function anyStartOf(some: Rule[]): RegExp {
  const starts = some.map(({ start }) => start.source.slice(1).replace(/\(\?<\w+>/g, '(?:'));
  return new RegExp(`^(?:${starts.join('|')})`);
}

const anyFixed = anyStartOf(fixed);
const anyCue = anyOf(...cued.flatMap(({ cue }) => cue ?? []));

/** Finding the batch and then the rule takes far fewer tries than going through every rule. */
const batchSize = 8;
const batches = Array.from({ length: Math.ceil(fixed.length / batchSize) }, (_, index) => {
  const members = fixed.slice(index * batchSize, (index + 1) * batchSize);
  return { members, anyStart: anyStartOf(members) };
});

/** The rule whose entry `line` starts. */
export function ruleFor(line: string): Rule | undefined {
  if (anyFixed.test(line)) {
    return batches.find(({ anyStart }) => anyStart.test(line))?.members.find(({ start }) => start.test(line));
  }
  return anyCue.test(line) ? cued.find(({ cue, start }) => cue?.test(line) && start.test(line)) : undefined;
}

import { countAsPrinted } from '../counts.ts';
import { type Finding, kindOf } from '../findings.ts';
import { allIn, firstIn, pattern, position, type Rule, upTo } from '../rule.ts';

export const arrow = pattern`^ *--> (?<file>[^:]+)${position}`;

const panic = pattern`^thread '(?<thread>[^']*)' (?:\(\d+\) )?panicked at (?<file>[^:]+)${position}:$`;
const placeAtEnd = pattern`(?:-->| at) (?<file>[^\s:][^:]*)${position}$`;
const backtraceFrame = pattern`^ +at (?<file>[^:]+)${position}$`;
const afterPanic = /^$|^stack backtrace:|^note: run with|^test .* \.\.\. |^thread '/;
const label = /^[ \d]*\|[ |_-]*\^+[ -]*(?<text>[^\s^-].*)|^ *(?:= )?(?<help>help: .+|note: expected .+)/;

/** What a test printed, as its failure: a panic, else a compiler's error in a doc test, else the last word. */
function failureIn(output: string[]): Finding {
  const start = output.findLastIndex((line) => panic.test(line));
  if (start === -1) {
    const message = output.find((line) => /^error/i.test(line)) ?? output.findLast((line) => line !== '');
    return { ...firstIn(output, placeAtEnd), message: message?.replace(/^note: | at [^:]+:\d+:\d+$/g, '') };
  }

  const [message, ...detail] = upTo(output.slice(start + 1), afterPanic);
  const place = firstIn(output.slice(start), panic);
  const backtrace = allIn(output, backtraceFrame);
  return { file: place.file, line: place.line, frames: [place, ...backtrace], message, detail };
}

/** rustc, Clippy, cargo and cargo test. */
export const rust: Rule[] = [
  {
    start: /^error: (?:could not compile|aborting due to|(?:doc)?test failed, to rerun|\d+ targets? failed)/,
    body: /^ {4}`--/,
  },
  { start: /^warning: (?:`[^`]+` \([^)]*\) generated \d+|build failed, waiting|\d+ warnings? emitted)/ },
  { start: /^(?:Some errors have detailed explanations|For more information about (?:an|this) error)/ },
  {
    start: /^error: (?<message>linking with .+)/,
    body: /^ /,
    read: ({ fields, body }, findings) => {
      const { message = fields.message } = firstIn(
        body,
        /(?<message>(?:undefined|cannot find|unable to find) .+)/,
      );
      findings.add({ message });
    },
  },
  {
    start: /^(?<severity>error|warning)(?:\[(?<code>[\w-]+)\])?: (?<message>.+)/,
    body: (line, { body }) => (body.length === 0 ? arrow.test(line) : /^[ \d.]|^(?:help|note)\b/.test(line)),
    read: ({ fields, body }, findings) => {
      if (body.length === 0) return 'declined';
      if (findings.turnsAway(kindOf(fields.severity))) return undefined;

      const source = body.find((line) => /^ *\d+ \|/.test(line))?.replace(/^[ \d]*\|[ /]*/, '') ?? '';
      const labels = allIn(body, label).map(({ text, help }) => text ?? help ?? '');
      return findings.add({ ...fields, ...firstIn(body, arrow), detail: [source, ...labels.slice(0, 3)] });
    },
  },
  {
    start: /^---- (?<test>.+) stdout ----$/,
    body: (line) => !/^---- .+ stdout ----$|^(?:failures|successes):$|^test result: /.test(line),
    read: ({ fields: { test = '' }, body }, findings) => {
      if (findings.notes.cargoSuccesses || findings.turnsAway('errors')) return;
      findings.add({ ...failureIn(body), test: docTestName(test) });
    },
  },
  {
    start: panic,
    body: (line) => !afterPanic.test(line),
    read: ({ fields: { thread, ...place }, body: [message, ...detail] }, findings) => {
      const test = thread === 'main' || thread === '<unnamed>' ? undefined : thread;
      findings.add({ ...place, test, message, detail, incidental: true });
    },
  },
  { start: /^successes:$/, leaves: 'cargoSuccesses' },
  {
    start: /^failures:$/,
    body: /^ {4}\S/,
    clears: 'cargoSuccesses',
    read: ({ body }, findings) => {
      for (const name of body) findings.restate({ test: docTestName(name.trim()) });
    },
  },
  { start: /^test result: \w+\. (?<summary>.+)/, read: countAsPrinted, clears: 'cargoSuccesses' },
  { start: /^test \S+ \.\.\. ok$/ },
];

/** A doc test's name holds its line, which would make it another test each time that it moved. */
function docTestName(name: string): string {
  return name.replace(/ \(line \d+\)/, '');
}

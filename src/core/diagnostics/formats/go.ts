import { countAsPrinted } from '../counts.ts';
import type { Finding, Findings } from '../findings.ts';
import { afterPosition, allIn, type Entry, firstIn, pattern, position, type Rule, upTo } from '../rule.ts';

const logged = /^ +(?<file>[^\s:]+\.go):(?<line>\d+): ?(?<message>.*)/;
const printedByTest = /^ {4}(?! *--- (?:FAIL|PASS|SKIP))/;
const afterPanic = /^(?:FAIL|ok)\s|^exit status|^error: |^\S*make/;

/** Only a panic's lines are not indented with spaces. */
const hasLeftTheTest = (body: string[]): boolean => body.at(-1)?.startsWith('    ') === false;

function panicIn(lines: string[]): Finding {
  const message = lines.find((line) => line.startsWith('panic: '))?.replace(/ \[recovered.*/, '');
  return { message, frames: allIn(lines, /^\t(?<file>[^:]+\.go):(?<line>\d+)/) };
}

/** `t.Log` and `t.Error` print alike, so the failure is the line that sounds like one, or else the last. */
function failureIn(output: string[]): Finding {
  if (output.some((line) => line.startsWith('panic: '))) return panicIn(output);

  const sounding = output.findIndex(
    (line) => logged.test(line) && /want|expect|got|fail|err|:\d+: ?$/i.test(line),
  );
  const index = sounding === -1 ? output.findLastIndex((line) => logged.test(line)) : sounding;
  const place = logged.exec(output[index] ?? '')?.groups;
  const rest = upTo(output.slice(index + 1), logged);

  const testify = firstIn(rest, /^\s+Error:\s+(?<message>.+)/);
  const detail = rest.filter((line) => !/^\s+(?:Error Trace|Error|Test):/.test(line));
  return { ...place, message: place?.message || testify.message, detail };
}

function readResult(entry: Entry, findings: Findings): void {
  const { outcome, test = '' } = entry.fields;
  const earlier = findings.testOutput.get(test) ?? [];
  findings.testOutput.delete(test);
  countAsPrinted(entry, findings);
  if (outcome !== 'FAIL' || findings.turnsAway('errors')) return;

  for (const parent of findings.errors.values()) {
    if (!parent.message && parent.test && test.startsWith(`${parent.test}/`)) parent.cascade = true;
  }
  findings.add({ ...failureIn([...earlier, ...entry.body]), test });
}

/** go build, go vet and go test. */
export const go: Rule[] = [
  {
    cue: afterPosition,
    start: pattern`^(?:vet: )?(?<file>[^\s:][^:]*\.go)(?=:\d+:\d)${position}: (?<message>.+)`,
    body: /^\t/,
    read: ({ fields, body }, findings) => {
      const derails = /^syntax error/.test(fields.message ?? '') && 'file';
      if (fields.message === 'too many errors') findings.dropped.errors++;
      else findings.add({ ...fields, detail: body, derails });
    },
  },
  {
    // With -v, what a test logs comes before its result.
    start: /^=== (?:RUN|CONT|NAME|PAUSE) +(?<test>\S+)/,
    body: printedByTest,
    read: ({ fields: { test = '' }, body }, { testOutput }) => {
      if (body.length === 0 || testOutput.size > 100) return;
      testOutput.set(test, [...(testOutput.get(test) ?? []), ...body].slice(-30));
    },
  },
  {
    start: /^ *--- (?<outcome>FAIL|PASS|SKIP): (?<test>\S+)/,
    body: (line, { body, fields }) =>
      hasLeftTheTest(body)
        ? !afterPanic.test(line)
        : printedByTest.test(line) || (fields.outcome === 'FAIL' && line.startsWith('panic: ')),
    read: readResult,
  },
  {
    start: /^(?<message>panic: .+)/,
    body: /^$|^\t|^goroutine |^\[signal |^created by |^\S.*\)$/,
    read: ({ fields: { message = '' }, body }, findings) =>
      body.some((line) => line.startsWith('goroutine '))
        ? findings.add(panicIn([message, ...body]))
        : 'declined',
  },
  {
    start: /^FAIL\t(?<name>\S+)/,
    read: ({ fields }, findings) => {
      for (const each of findings.errors.values()) if (each.test) each.package ??= fields.name;
    },
  },
  {
    start: /^(?:ok {2}|\? {3})\t\S+\t.*\[no test(?:s to run| files)\]/,
    read: (_, findings) => findings.count(),
  },
  { start: /^\t\S+\t\tcoverage: 0\.0% of statements$/, read: (_, findings) => findings.count() },
  { start: /^ok {2}\t\S+\t/, read: (_, findings) => findings.count({ packages_passed: 1 }) },
  { start: /^(?:FAIL|PASS)$/ },
];

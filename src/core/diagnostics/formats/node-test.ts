import { clip } from '../../../platform/text.ts';
import { countAsPrinted } from '../counts.ts';
import type { Findings } from '../findings.ts';
import { type Entry, firstIn, pattern, position, type Rule, upTo } from '../rule.ts';
import { assertionIn, framesIn, thrownIn } from './javascript.ts';

const excused = / # (?:TODO|SKIP)\b/i;
const place = pattern`(?<file>(?:file:\/\/)?[^:]+)${position}`;
const tapLocation = pattern`^location: ['"]${place}`;
const specLocation = pattern`^test at ${place}`;

/** The runner names a file as a test when the file reported no test of its own. */
const testFile = /(?<file>\S.*?\.[cm]?[jt]sx?)/;

function isUnder(line: string, { fields: { indent = '' } }: Entry): boolean {
  return line.startsWith(`${indent}  `);
}

/** The lines of a value in a TAP report: a block, or one line. Its quotes are dropped, unless they tell `'5'` from `5`. */
function yamlValue(report: string[], key: string, keepsQuotes = false): string[] {
  const index = report.findIndex((line) => line.startsWith(`${key}: `));
  const value = report[index]?.slice(key.length + 2);
  if (value === undefined) return [];
  if (/^[|>]/.test(value)) return upTo(report.slice(index + 1), /^\S/);
  return [keepsQuotes ? value : value.replace(/^['"`]|['"`]$/g, '')];
}

function labelled(report: string[], key: string): string[] {
  const value = yamlValue(report, key, true).map((line) => line.trim());
  return value.length > 0 ? [`${key}: ${clip(value.join(' '), 200)}`] : [];
}

function readTap({ fields: { indent = '', test = '' }, body, before }: Entry, findings: Findings): void {
  // tape indents a report's keys further than its `---`, and names each test in a comment before its assertions.
  const isTape = body[1]?.startsWith(`${indent}    operator: `) === true;
  const title = isTape ? before.findLast((line) => line.startsWith('# ')) : undefined;
  const report = body.map((line) => line.slice(indent.length + (isTape ? 4 : 2)));
  const [kind] = yamlValue(report, 'failureType');
  if (excused.test(test) || kind === 'subtestsFailed' || findings.turnsAway('errors')) return;

  // Other producers of TAP give the values and the place, and no error.
  const error = yamlValue(report, 'error');
  const values = error.length > 0 ? [] : ['expected', 'actual'].flatMap((key) => labelled(report, key));
  const { message, detail } = assertionIn(values.length > 0 ? ['failed:', ...values] : error);
  const [name = 'Error'] = yamlValue(report, 'name');
  findings.add({
    ...firstIn(report, tapLocation),
    frames: framesIn([...yamlValue(report, 'at'), ...yamlValue(report, 'stack')]),
    test: (title ? `${title.slice(2)} > ${test}` : test).replace(/\\([#\\])/g, '$1'),
    message: /^(?:Assertion)?Error$/.test(name) ? message : `${name}: ${message}`,
    detail,
    cascade: kind === 'cancelledByParent',
    // A file that failed as a whole has printed why before this.
    incidental: yamlValue(report, 'exitCode').length > 0,
  });
}

/** Newer versions explain a failure only in the list at the end; older ones do so in both places. */
function readSpec({ fields: { test, directive = '' }, body, before }: Entry, findings: Findings): void {
  if (excused.test(directive) || !body.some((line) => line.trim() !== '')) return;

  const isRestated = findings.notes.nodeFailures !== undefined;
  if (!isRestated && findings.turnsAway('errors')) return;

  const { message = '', ...thrown } = thrownIn(body);
  const finding = {
    ...thrown,
    test,
    message: message.replace(/^'(.*)'$/, '$1').replace(' [Error]:', ':'),
    cascade: message.includes('did not finish before its parent'),
    incidental: message === "'test failed'",
  };
  const declaredAt = firstIn(before.slice(-1), specLocation);
  if (isRestated) findings.restate({ ...declaredAt, ...finding });
  else findings.add(finding);
}

/** node:test, with its TAP and spec reporters, and other producers of TAP. */
export const nodeTest: Rule[] = [
  { start: /^(?<indent> *)not ok \d+ (?:- )?(?<test>.+)/, body: isUnder, read: readTap },
  {
    start: /^(?<indent> *)✖ (?<test>.+) \([\d.]+ms\)(?<directive> # .*)?$/,
    body: (line, entry) => isUnder(line, entry) && !/^ *[✔✖▶﹣] /.test(line),
    read: readSpec,
  },
  { start: /^✖ failing tests:$/, leaves: 'nodeFailures' },
  { start: /^[#ℹ] (?<outcome>pass|fail|cancelled|skipped|todo) +(?<count>\d+)$/, read: countAsPrinted },
  { start: /^[#ℹ] (?:tests|suites|duration_ms) \d/, clears: 'nodeFailures' },
  {
    // A suite of that name would have its tests between the two lines.
    start: pattern`^# Subtest: ${testFile}$`,
    body: (line, { fields }) => line.startsWith('ok ') && line.endsWith(` - ${fields.file}`),
    read: ({ fields: { file = '' }, body }, findings) => body.length > 0 && findings.notePassedFile(file),
  },
  { start: pattern`^▶ ${testFile}$`, leaves: 'nodeSuite' },
  {
    start: pattern`^✔ ${testFile} \([\d.]+ms\)$`,
    read: ({ fields: { file = '' } }, findings) =>
      findings.notes.nodeSuite?.file !== file && findings.notePassedFile(file),
  },
  { start: /^ *(?:ok \d+ |# Subtest: |[✔✓] |1\.\.\d+$)/ },
];

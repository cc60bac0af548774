import { basename, dirname, join } from 'node:path';
import type { Findings } from '../findings.ts';
import { allIn, type Entry, type Fields, firstIn, type Rule } from '../rule.ts';

const mostResults = 200;
const messages: Fields = { FAIL: 'failed', XPASS: 'passed, but is expected to fail', ERROR: 'hard error' };

/** Any script may print such a line, so it waits for Automake's summary. Underlined, it heads a test's log. */
function noteResult({ fields, body }: Entry, { automakeResults }: Findings): 'declined' {
  if (body.length === 0 && automakeResults.push(fields) > mostResults) automakeResults.shift();
  return 'declined';
}

function addFailure({ result = '', name = '', part = '' }: Fields, folder: string, findings: Findings): void {
  if (findings.turnsAway('errors')) return;

  const test = name + part;
  const log = join(folder, `${name.replace(/\.(?:test|exe)$/, '')}.log`);

  // With VERBOSE=1 the test's log was printed, and may have had its assertion.
  for (const each of findings.errors.values()) {
    if (each.program !== basename(name) || each.test) continue;
    Object.assign(each, { test, incidental: false, detail: [`Its output is in ${log}`] });
    return;
  }
  // The log's name lacks any extension that the makefile lists in TEST_EXTENSIONS.
  findings.add({ file: log, orFile: log.replace(/\.\w+\.log$/, '.log'), test, message: messages[result] });
}

function readSummary({ body }: Entry, findings: Findings): void {
  const rows = allIn(body, /^# (?<result>[A-Z]+): +(?<count>\d+)$/);
  if (rows.length === 0) return;

  const sum = (...results: string[]): number =>
    rows.reduce((total, { result = '', count }) => total + (results.includes(result) ? Number(count) : 0), 0);
  const failed = sum(...Object.keys(messages));
  findings.count({ passed: sum('PASS'), failed, skipped: sum('SKIP', 'XFAIL') });

  const results = findings.automakeResults.splice(0);
  if (failed === 0) return;

  // A silent make does not say which folder it is in.
  const { suiteLog = '' } = firstIn(body, /^See (?<suiteLog>.+\.log)/);
  const folder = findings.folders.at(-1) ?? dirname(suiteLog);
  for (const each of results.slice(-failed)) addFailure(each, folder, findings);
  findings.dropped.errors += Math.max(0, failed - results.length);
}

/** Automake's `make check`, which keeps each test's output in a log of its own. */
export const automake: Rule[] = [
  {
    start: /^(?<result>FAIL|XPASS|ERROR): (?<name>[^\s:]+)(?<part> \d+(?: .*)?| - .*)?$/,
    body: (line, { first }) => line.length === first.length && /^=+$/.test(line),
    read: noteResult,
  },
  { start: /^Testsuite summary for /, body: /^(?:={76}$|# [A-Z]+: |See .+\.log)/, read: readSummary },
];

import { countAsPrinted } from '../counts.ts';
import type { Finding } from '../findings.ts';
import { allIn, anyOf, type Rule, upTo } from '../rule.ts';
import { exceptionIn, isMissingImport } from './python.ts';

const heading = /^_+ (?:ERROR at \w+ of |\[doctest\] )?(?<test>(?!_ ).+) _+$/;
const captured = /^-+ Captured .+ -+$/;
const summary =
  /^(?:=+ )?(?<summary>no tests ran|\d+ (?:passed|failed|skipped|deselected|errors?|warnings?|x\w+)\b[\w ,]*) in [\d.]+s/;
const sectionEnd =
  /^=+ (?:FAILURES|ERRORS|PASSES|XFAILURES|(?:warnings|short test) summary|slowest|tests coverage)/;

const anyEnd = anyOf(heading, captured, sectionEnd, summary);

function continues(line: string): boolean {
  return !anyEnd.test(line);
}

/** A native traceback, a doctest's wrong output, or a bare message. */
function unmarkedFailureIn(report: string[]): Finding {
  const exception = exceptionIn(report);
  if (exception.file) return exception;

  const expectedAt = report.findIndex((line) => /^Expected(?::| nothing)$/.test(line));
  const lines = report.slice(Math.max(0, expectedAt)).join('\n').trim().split('\n');
  const text = upTo(lines, /^$/);
  return { message: text.map((line) => line.trim()).join(' ') };
}

/** pytest marks the exception's lines with `E`. In a chain of exceptions, the last one failed the test. */
function failureIn(report: string[]): Finding {
  const start = report.findLastIndex(
    (line, index) => /^E {2}/.test(line) && !/^E( |$)/.test(report[index - 1] ?? ''),
  );
  const frames = allIn(report, /^(?<file>[^\s:][^:]*\.(?:py|rst|txt|md)):(?<line>\d+)(?::|$)/).reverse();
  if (start === -1) return { ...frames[0], ...unmarkedFailureIn(report) };

  const marked = upTo(report.slice(start), /^(?!E( |$))/).map((line) => line.slice(1));
  const [message, ...detail] = marked.filter((line) => !/^\s*Use -v+ to get/.test(line));
  if (/^ +File "/.test(message ?? '')) return exceptionIn(marked.map((line) => line.slice(3)));

  return { ...frames[0], frames, message, detail };
}

export const pytest: Rule[] = [
  {
    start: /^=+ (?<section>FAILURES|ERRORS|PASSES|XFAILURES) =+$/,
    leaves: 'pytest',
  },
  {
    // No test failed here. Without a test's name, one fault in a module is a repeat in each file that imports it.
    start: /^_+ ERROR collecting (?<file>.+) _+$/,
    within: 'pytest',
    body: continues,
    read: ({ fields: { file }, body }, findings) => {
      const failure = failureIn(body);
      findings.add({ ...failure, file: failure.file ?? file, global: isMissingImport(failure) });
    },
  },
  {
    start: heading,
    within: 'pytest',
    body: continues,
    read: ({ fields: { test }, body }, findings) => {
      const hasFailed = /^[FE]/.test(findings.notes.pytest?.section ?? '');
      if (hasFailed && !findings.turnsAway('errors')) findings.add({ ...failureIn(body), test });
    },
  },
  { start: captured, within: 'pytest', body: continues },
  {
    start:
      /^(?:FAILED|ERROR) (?<file>[^\s:]+\.py|[^\s:][^:]*\.py(?=::))(?:::(?<name>[^\s[]+)(?<parameters>\[.*?\])?)?(?: - (?<message>.*))?$/,
    read: ({ fields: { file, name, parameters = '', message } }, findings) => {
      // A file is named alone if it could not be loaded, which a report above has explained if there is one.
      if (name) findings.restate({ file, test: name.replaceAll('::', '.') + parameters, message });
      else if (!findings.notes.pytest) findings.add({ file, message });
    },
  },
  { start: summary, read: countAsPrinted, clears: 'pytest' },
  { start: /^=+ short test summary info =+$/ },
];

import { clip, quoted } from '../../platform/text.ts';
import type { CheckResult, Observation, WebCheck } from './checks.ts';

const mostLines = 10;

const spaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

export function hasExpectedText({ text = '' }: WebCheck, shown: string): boolean {
  return spaced(shown).includes(spaced(text));
}

function brief(lines: string[]): string[] {
  return [...new Set(lines)].slice(0, mostLines).map((line) => clip(line, 500));
}

export function judge(check: WebCheck, method: CheckResult['method'], seen: Observation): CheckResult {
  const { path, status: expected, text, allowed_errors: allowed = [] } = check;
  const { status, errors, notes, screenshot } = seen;
  const shown = spaced(seen.text);
  const failures: string[] = [];

  if (expected ? status !== expected : status < 200 || status > 299)
    failures.push(`The status is ${status}, not ${expected ?? 200}. It says ${quoted(shown)}.`);
  if (!hasExpectedText(check, shown)) failures.push(`${quoted(text)} is missing. It says ${quoted(shown)}.`);
  failures.push(...errors.filter((error) => !allowed.some((part) => part !== '' && error.includes(part))));

  const passed = failures.length === 0;
  return { path, method, passed, status, failures: brief(failures), notes: brief(notes), screenshot };
}

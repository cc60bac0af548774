import { escapeRegExp, quoted } from '../../platform/text.ts';
import type { Observation, WebCheck } from './checks.ts';

/** Any white space matches any other. A pattern does that without a copy of what may be megabytes. */
export function hasExpectedText({ text = '' }: WebCheck, shown: string): boolean {
  return new RegExp(text.trim().split(/\s+/).map(escapeRegExp).join('\\s+')).test(shown);
}

/** How the status and text that were seen differ from those that the check expects. */
export function mismatches(check: WebCheck, { status, text }: Observation): string[] {
  const start = text.trim().slice(0, 10_000).replace(/\s+/g, ' ');
  const isRightStatus = check.status ? status === check.status : status >= 200 && status < 300;

  return [
    ...(isRightStatus ? [] : [`The status is ${status}, not ${check.status ?? 200}.`]),
    ...(hasExpectedText(check, text) ? [] : [`${quoted(check.text)} is missing.`]),
  ].map((mismatch) => `${mismatch} It says ${quoted(start)}.`);
}

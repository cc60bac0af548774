import { listSome } from '../../platform/nearest.ts';
import { clip } from '../../platform/text.ts';

export const severities = ['critical', 'major', 'minor'] as const;
export type Severity = (typeof severities)[number];

export interface Finding {
  severity: Severity;
  /** Only structural findings have one. */
  code?: string;
  message: string;
  task_id?: string;
  file?: string;
  line?: number;
  suggestion?: string;
  /** `structure`, or the providers that raised it. */
  raised_by: string[];
}

/** One finding about all of `subjects`, which are ids or paths, or none if there are none. */
export function structural(
  severity: Severity,
  code: string,
  subjects: string[],
  problem: string,
  suggestion: string,
): Finding[] {
  if (subjects.length === 0) return [];

  const message = clip(`${problem}: ${listSome([...new Set(subjects)], 12)}.`, 1_000);
  return [{ severity, code, message, suggestion, raised_by: ['structure'] }];
}

/** The gravest first, and among equals those that more reviewers raised. */
export function byGravity(first: Finding, second: Finding): number {
  const gravity = severities.indexOf(first.severity) - severities.indexOf(second.severity);
  return gravity || second.raised_by.length - first.raised_by.length;
}

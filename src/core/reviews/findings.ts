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

/** The gravest first, and among equals those that more reviewers raised. */
export function byGravity(first: Finding, second: Finding): number {
  const gravity = severities.indexOf(first.severity) - severities.indexOf(second.severity);
  return gravity || second.raised_by.length - first.raised_by.length;
}

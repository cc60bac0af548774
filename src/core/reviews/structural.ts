import { clip, listSome } from '../../platform/text.ts';
import type { SpecNode } from '../specs/nodes.ts';
import type { Finding, Severity } from './findings.ts';

type Kind = [severity: Severity, problem: string, suggestion: string];

export const longestTaskHours = 8;

/** What a review finds without a model. A critical finding rules out a pass. */
const kinds = {
  CIRCULAR_DEPENDENCY: ['critical', 'In a cycle of dependencies', 'spec validate shows it.'],
  MISSING_DEPENDENCY_TARGET: [
    'critical',
    'Waiting for a node that does not exist',
    'Use task remove-dependency.',
  ],
  INVALID_SPEC: [
    'minor',
    'The file has validation errors',
    'spec validate lists them; spec fix repairs most.',
  ],
  NO_TASKS: ['critical', 'No tasks', 'Add some with task add.'],
  NO_CRITERIA: ['major', 'No acceptance criteria', 'Add them with task update.'],
  NO_CHECKS: ['minor', 'No checks', 'Name recipes with task update.'],
  PHASE_NOT_VERIFIED: ['minor', 'No verify node', 'Add one with task add.'],
  NO_MISSION: ['minor', 'No mission', 'Give one with spec update.'],

  CREDENTIAL_IN_SPEC: ['critical', 'A credential is written in the spec', 'Remove it and replace it.'],
  PATH_OUTSIDE_PROJECT: ['major', 'file_path leaves the project', 'Correct it with task update.'],
  SENSITIVE_WITHOUT_CRITERIA: [
    'major',
    'Work on access, secrets or untrusted input has no criteria',
    'State what must be refused.',
  ],
  SHELL_COMMAND: ['minor', 'A check is a free shell command', 'Make it a recipe.'],

  FILE_TO_REFACTOR_MISSING: [
    'major',
    'A file to refactor does not exist, and no task makes it',
    'Correct the file_path.',
  ],
  BLOCKED: ['major', 'Blocked', 'Resolve the blocker, or plan around it.'],
  TASK_TOO_LARGE: ['minor', `Estimated at more than ${longestTaskHours} hours`, 'Split them.'],
  NO_ESTIMATE: ['minor', 'No estimate', 'Add estimated_hours.'],

  NO_REPOSITORY: ['major', 'There is no git history to compare', 'Run git init.'],
  PLANNED_FILE_UNTOUCHED: [
    'major',
    'Planned but never touched',
    'Do the work or correct file_path. If it was committed earlier, pass base.',
  ],
  UNPLANNED_CHANGE: ['minor', 'Changed but in no task', 'Name them in a task, or journal the deviation.'],
  CHECK_FAILED: ['critical', 'The last run failed', 'Fix the cause, then task verify.'],
  MISSING_EVIDENCE: ['major', 'Completed without running', 'Run them with task verify.'],
  LATER_FAILURE: ['major', 'A run has failed since these passed', 'Run them again with task verify.'],
  STALE_EVIDENCE: ['major', 'Files have changed since these passed', 'Run them again with task verify.'],
  TASK_NOT_COMPLETED: ['major', 'Not completed', 'Complete them first, or review one task.'],
  CHECK_WAIVED: ['minor', 'Waived', 'The journal has the reasons.'],

  NOT_REVIEWED: [
    'critical',
    'Too much to send, so not reviewed',
    'Review one task at a time, or pass a later base.',
  ],
  NO_CODE: ['critical', 'There is no code to show for', 'Do the work, or pass an earlier base.'],
  WITHHELD: ['minor', 'Not sent, being ignored by git or a file of credentials', 'Check them by hand.'],
  NOT_SHOWN: ['minor', 'Only named, being binary, a link or another repository', 'Check them by hand.'],
} satisfies Record<string, Kind>;

/** By code: the nodes, paths or other names that have that fault. */
export type Faults = { [Code in keyof typeof kinds]?: (SpecNode | string)[] };

/** One finding for each code that has any subjects. */
export function structural(faults: Faults): Finding[] {
  return Object.entries(faults).flatMap(([code, subjects]) => {
    const [severity, problem, suggestion] = kinds[code as keyof Faults];
    const names = new Set(subjects.map((subject) => (typeof subject === 'string' ? subject : subject.id)));
    const message = clip(`${problem}: ${listSome([...names], 12)}.`, 1_000);

    return names.size > 0 ? { severity, code, message, suggestion, raised_by: ['structure'] } : [];
  });
}

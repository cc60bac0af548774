import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { credentialsIn } from '../../platform/credentials.ts';
import { isInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import { type CheckRules, unknownRecipes } from '../specs/evidence/checks.ts';
import { textOf } from '../specs/format.ts';
import { isWork, type SpecNode, subtree } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';
import { diagnose } from '../specs/validation/validate.ts';
import { type Finding, structural } from './findings.ts';
import { hasCriteria, idsOf, lacking, tasksAmong, unprovableTasks } from './plan-findings.ts';
import { plannedPaths } from './planned-files.ts';
import { describeNode, describeSpec } from './prompt.ts';

const sensitive =
  /\b(?:auth[ne]?\b|authenticat|authori[sz]|log-?in|password|credential|secret|api.key|encrypt|crypto|permission|payment|upload|sql\b|cookie|oauth|jwt)/i;
const longestTaskHours = 8;

function validationErrors(spec: Spec): Finding[] {
  const errors = diagnose(spec).filter(
    ({ severity, code }) => severity === 'error' && code !== 'MISSING_ACCEPTANCE_CRITERIA',
  );
  const cycles = errors.filter(({ code }) => code === 'CIRCULAR_DEPENDENCY');
  const others = errors.filter(({ code }) => code !== 'CIRCULAR_DEPENDENCY');
  const stranded = spec.list.filter(({ blockedBy }) => blockedBy.some((id) => !spec.nodes.has(id)));

  return [
    ...structural(
      'critical',
      'CIRCULAR_DEPENDENCY',
      cycles.flatMap(({ location }) => location ?? []),
      'In a cycle of dependencies',
      'spec validate shows it.',
    ),
    ...structural(
      'critical',
      'MISSING_DEPENDENCY_TARGET',
      idsOf(stranded),
      'Waiting for a node that does not exist',
      'Use task remove-dependency.',
    ),
    ...structural(
      'minor',
      'INVALID_SPEC',
      others.map(({ code }) => code),
      'The file has validation errors',
      'spec validate lists them, and spec fix repairs most.',
    ),
  ];
}

/** What every kind of spec review reports. */
export async function generalFindings(project: Project, spec: Spec, rules: CheckRules): Promise<Finding[]> {
  const tasks = tasksAmong(spec.list);
  const isVerified = (phase: SpecNode): boolean =>
    subtree(spec.nodes, phase).some(({ type }) => type === 'verify');
  const unverified = spec.phases.filter((phase) => !isVerified(phase));
  const hasAim = textOf(spec.metadata.mission) ?? textOf(spec.metadata.description);
  const unrunnable = (await unknownRecipes(project, spec.list)).map(
    (message): Finding => ({ severity: 'major', code: 'UNKNOWN_RECIPE', message, raised_by: ['structure'] }),
  );

  return [
    ...validationErrors(spec),
    ...structural(
      'critical',
      'NO_TASKS',
      tasks.length === 0 ? [spec.id] : [],
      'No tasks',
      'Add some with task add.',
    ),
    ...unprovableTasks(spec, tasks, rules),
    ...unrunnable,
    ...structural(
      'minor',
      'PHASE_NOT_VERIFIED',
      idsOf(unverified),
      'No verify node',
      'Add one with task add.',
    ),
    ...structural('minor', 'NO_MISSION', hasAim ? [] : [spec.id], 'No mission', 'Give one with spec update.'),
  ];
}

export function securityFindings({ root }: Project, spec: Spec): Finding[] {
  const holdsCredential = (text: string): boolean => credentialsIn(text).length > 0;
  const exposed = [
    ...(holdsCredential(describeSpec(spec)) ? [spec.id] : []),
    ...idsOf(spec.list.filter((node) => holdsCredential(`${describeNode(node)}\n${node.metadata.command}`))),
  ];
  const outside = spec.list.filter((node) => plannedPaths(root, node).some((path) => !isInside(root, path)));
  const delicate = tasksAmong(spec.list).filter((task) => sensitive.test(describeNode(task)));
  const commands = spec.list.filter(({ type, metadata }) => type === 'verify' && textOf(metadata.command));

  return [
    ...structural(
      'critical',
      'CREDENTIAL_IN_SPEC',
      exposed,
      'A credential is written in the spec',
      'Remove it and replace it.',
    ),
    ...structural(
      'major',
      'PATH_OUTSIDE_PROJECT',
      idsOf(outside),
      'file_path leaves the project',
      'Correct it with task update.',
    ),
    ...structural(
      'major',
      'SENSITIVE_WITHOUT_CRITERIA',
      idsOf(lacking(spec, delicate, hasCriteria)),
      'Work on access, secrets or untrusted input has no criteria',
      'State what must be refused.',
    ),
    ...structural(
      'minor',
      'SHELL_COMMAND',
      idsOf(commands),
      'A check is a free shell command',
      'Make it a recipe.',
    ),
  ];
}

export function feasibilityFindings({ root }: Project, spec: Spec): Finding[] {
  const open = tasksAmong(spec.list).filter((task) => isWork(task) && task.status !== 'completed');
  const hoursOf = ({ metadata }: SpecNode): number => Number(metadata.estimated_hours) || 0;
  const isMissing = (path: string): boolean => isInside(root, path) && !existsSync(join(root, path));

  const created = new Set(
    open.flatMap((task) => (task.metadata.task_category === 'refactoring' ? [] : plannedPaths(root, task))),
  );
  const missing = open
    .flatMap((task) => plannedPaths(root, task))
    .filter((path) => !created.has(path) && isMissing(path));
  const blocked = spec.list.filter(({ status }) => status === 'blocked');

  return [
    ...structural(
      'major',
      'FILE_TO_REFACTOR_MISSING',
      missing,
      'A file to refactor does not exist, and no task makes it',
      'Correct the file_path.',
    ),
    ...structural('major', 'BLOCKED', idsOf(blocked), 'Blocked', 'Resolve the blocker, or plan around it.'),
    ...structural(
      'minor',
      'TASK_TOO_LARGE',
      idsOf(open.filter((task) => hoursOf(task) > longestTaskHours)),
      `Estimated at more than ${longestTaskHours} hours`,
      'Split them.',
    ),
    ...structural(
      'minor',
      'NO_ESTIMATE',
      idsOf(lacking(spec, open, (node) => hoursOf(node) > 0)),
      'No estimate',
      'Add estimated_hours.',
    ),
  ];
}

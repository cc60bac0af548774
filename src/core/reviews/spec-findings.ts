import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { credentialsIn } from '../../platform/credentials.ts';
import { isInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import type { CheckRules } from '../specs/evidence/checks.ts';
import { unknownRecipes } from '../specs/evidence/unknown-recipes.ts';
import { textOf } from '../specs/format.ts';
import { isWork, type SpecNode, subtree } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';
import { diagnose } from '../specs/validation/validate.ts';
import type { Finding } from './findings.ts';
import { hasCriteria, lacking, tasksAmong, unprovableTasks } from './plan-findings.ts';
import { plannedPaths } from './planned-files.ts';
import { describeNode, describeSpec } from './prompt.ts';
import { type Faults, longestTaskHours, structural } from './structural.ts';

const sensitive =
  /\b(?:auth[ne]?\b|authenticat|authori[sz]|log-?in|password|credential|secret|api.key|encrypt|crypto|permission|payment|upload|sql\b|cookie|oauth|jwt)/i;

function validationErrors(spec: Spec): Faults {
  const errors = diagnose(spec).filter(
    ({ severity, code }) => severity === 'error' && code !== 'MISSING_ACCEPTANCE_CRITERIA',
  );
  const cycles = errors.filter(({ code }) => code === 'CIRCULAR_DEPENDENCY');
  const others = errors.filter(({ code }) => code !== 'CIRCULAR_DEPENDENCY');
  const stranded = spec.list.filter(({ blockedBy }) => blockedBy.some((id) => !spec.nodes.has(id)));

  return {
    CIRCULAR_DEPENDENCY: cycles.flatMap(({ location }) => location ?? []),
    MISSING_DEPENDENCY_TARGET: stranded,
    INVALID_SPEC: others.map(({ code }) => code),
  };
}

/** What every kind of spec review reports. */
export async function generalFindings(project: Project, spec: Spec, rules: CheckRules): Promise<Finding[]> {
  const tasks = tasksAmong(spec.list);
  const isVerified = (phase: SpecNode): boolean =>
    subtree(spec.nodes, phase).some(({ type }) => type === 'verify');
  const unverified = spec.phases.filter((phase) => !isVerified(phase));
  const hasAim = spec.mission;
  const unrunnable = (await unknownRecipes(project, spec.list)).map(
    (message): Finding => ({ severity: 'major', code: 'UNKNOWN_RECIPE', message, raised_by: ['structure'] }),
  );

  const found = structural({
    ...validationErrors(spec),
    NO_TASKS: tasks.length === 0 ? [spec.id] : [],
    ...unprovableTasks(spec, tasks, rules),
    PHASE_NOT_VERIFIED: unverified,
    NO_MISSION: hasAim ? [] : [spec.id],
  });
  return [...found, ...unrunnable];
}

export function securityFindings({ root }: Project, spec: Spec): Finding[] {
  const holdsCredential = (text: string): boolean => credentialsIn(text).length > 0;
  const exposed = [
    ...(holdsCredential(describeSpec(spec)) ? [spec.id] : []),
    ...spec.list.filter((node) => holdsCredential(`${describeNode(node)}\n${node.metadata.command}`)),
  ];
  const outside = spec.list.filter((node) => plannedPaths(root, node).some((path) => !isInside(root, path)));
  const delicate = tasksAmong(spec.list).filter((task) => sensitive.test(describeNode(task)));
  const commands = spec.list.filter(({ type, metadata }) => type === 'verify' && textOf(metadata.command));

  return structural({
    CREDENTIAL_IN_SPEC: exposed,
    PATH_OUTSIDE_PROJECT: outside,
    SENSITIVE_WITHOUT_CRITERIA: lacking(spec, delicate, hasCriteria),
    SHELL_COMMAND: commands,
  });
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

  return structural({
    FILE_TO_REFACTOR_MISSING: missing,
    BLOCKED: blocked,
    TASK_TOO_LARGE: open.filter((task) => hoursOf(task) > longestTaskHours),
    NO_ESTIMATE: lacking(spec, open, (node) => hoursOf(node) > 0),
  });
}

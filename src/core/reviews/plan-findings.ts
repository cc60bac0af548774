import { type CheckRules, checksOf } from '../specs/evidence/checks.ts';
import { textsOf } from '../specs/format.ts';
import { isTaskType, isWork, type SpecNode } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';
import type { Faults } from './structural.ts';

/** The tasks and subtasks among `nodes`, parents included: what asks for work, as against checking it. */
export function tasksAmong(nodes: readonly SpecNode[]): SpecNode[] {
  return nodes.filter(({ type }) => isTaskType(type) && type !== 'verify');
}

/** A subtask may rest on its task's criteria and checks. */
export function lacking(spec: Spec, tasks: SpecNode[], has: (node: SpecNode) => boolean): SpecNode[] {
  return tasks.filter(
    (task) => isWork(task) && !has(task) && !tasksAmong(spec.readiness.lineage(task.id)).some(has),
  );
}

export function hasCriteria({ metadata }: SpecNode): boolean {
  return textsOf(metadata.acceptance_criteria).length > 0;
}

/** Tasks of which nobody could say whether they are done. */
export function unprovableTasks(spec: Spec, tasks: SpecNode[], rules: CheckRules): Faults {
  return {
    NO_CRITERIA: lacking(spec, tasks, hasCriteria),
    NO_CHECKS: lacking(spec, tasks, (node) => checksOf(node, rules).length > 0),
  };
}

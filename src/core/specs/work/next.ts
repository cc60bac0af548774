import { plainText } from '../../../platform/text.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';

export const mostRetries = 3;

export function retriesOf({ metadata }: SpecNode): number {
  return Number(plainText(metadata.retry_count)) || 0;
}

export function isWaiting(node: SpecNode): boolean {
  const { status } = node;
  return (status === 'pending' || status === 'failed') && isWork(node) && retriesOf(node) < mostRetries;
}

/** The tasks that can start, in the plan's order. Those of phases already begun come first. */
export function readyTasks(spec: Spec): readonly SpecNode[] {
  spec.views.ready ??= findReady(spec);
  return spec.views.ready;
}

function findReady(spec: Spec): SpecNode[] {
  const inBegunPhase = new Set<string | undefined>();

  for (const { id, type, status, parent } of spec.list) {
    if (type === 'phase' ? status === 'in_progress' : inBegunPhase.has(parent)) inBegunPhase.add(id);
  }

  const ready = spec.readiness.ready(isWaiting);
  return [
    ...ready.filter(({ id }) => inBegunPhase.has(id)),
    ...ready.filter(({ id }) => !inBegunPhase.has(id)),
  ];
}

/** Whether somebody is on this node itself. A parent is also in progress when only its children are. */
export function isClaimed({ status, children, metadata }: SpecNode): boolean {
  return status === 'in_progress' && (children.length === 0 || metadata.claimed_by !== undefined);
}

/** Whether the plan allows work on it, whoever may have claimed it. */
export function canStart({ readiness }: Spec, node: SpecNode): boolean {
  return isWork(node) && node.status !== 'completed' && readiness.isClear(node.id);
}

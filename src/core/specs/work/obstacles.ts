import { FoundryError } from '../../../platform/errors.ts';
import { clip, firstOf, quoted } from '../../../platform/text.ts';
import { describeCycle, findCycles } from '../cycles.ts';
import { statusFrom, textOf } from '../format.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import type { Obstacle } from '../readiness.ts';
import type { Spec } from '../spec.ts';
import { isClaimed, mostRetries, retriesOf } from './next.ts';

export function describeClaim({ id, metadata }: SpecNode): string {
  const owner = textOf(metadata.claimed_by);
  const since = textOf(metadata.started_at);
  return `${id} is in progress${owner ? `, claimed by ${owner}` : ''}${since ? ` since ${since}` : ''}`;
}

function describeBlock({ id, metadata, stored }: SpecNode): string {
  if (!statusFrom(stored.status)) return `${id} has the unknown status ${quoted(stored.status)}`;
  return `${id} is blocked: ${clip(textOf(metadata.blocker_description) ?? 'no reason is given', 200)}`;
}

function describeObstacle(spec: Spec, { kind, id, holds }: Obstacle): string {
  if (kind === 'missing') return `${holds} waits for ${id}, which does not exist`;
  if (kind === 'blocked') return describeBlock(spec.node(id));
  return `${holds} waits for ${kind === 'child' ? 'its child ' : ''}${id} (${spec.node(id).status})`;
}

export function obstaclesOf(spec: Spec, id: string): string[] {
  const obstacles = spec.readiness.obstacles(id).map((obstacle) => describeObstacle(spec, obstacle));
  return firstOf(obstacles, 8);
}

export function requireClear(spec: Spec, id: string): void {
  if (spec.readiness.isClear(id)) return;

  const obstacles = obstaclesOf(spec, id);
  const remediation = 'Deal with that first. task next gives a task that is ready.';
  throw new FoundryError('CONFLICT', `${id} is not ready: ${obstacles.join('; ')}.`, remediation, {
    obstacles,
  });
}

function causesAt(spec: Spec, node: SpecNode): string[] {
  const { id, status, children, blockedBy } = node;
  const missing = blockedBy.filter((other) => !spec.nodes.has(other));

  return [
    status === 'blocked' && describeBlock(node),
    isClaimed(node) && describeClaim(node),
    retriesOf(node) >= mostRetries && `${id} failed ${retriesOf(node)} times; unblock it to try again`,
    children.length === 0 && !isWork(node) && `${id} has no tasks`,
    ...missing.map((other) => describeObstacle(spec, { kind: 'missing', id: other, holds: id })),
  ].filter((cause) => cause !== false);
}

/** Why no task is ready: the root causes, not the tasks that only wait for them. */
export function inTheWay(spec: Spec): string[] {
  const open = spec.list.filter(({ status }) => status !== 'completed');
  const cycles = findCycles(open, 3).map((ids) => `a dependency cycle: ${describeCycle(ids)}`);
  const causes = [...cycles, ...open.flatMap((node) => causesAt(spec, node))];
  return causes.length > 0 ? firstOf(causes, 10) : ['the spec has no tasks'];
}

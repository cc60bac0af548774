import { resolve } from 'node:path';
import { FoundryError } from '../../../platform/errors.ts';
import { isInside } from '../../../platform/files.ts';
import { linksOf, type SpecNode } from '../nodes.ts';
import { pathsOf, withoutPattern } from '../planned-paths.ts';
import type { Spec } from '../spec.ts';
import { requireStartable } from './claims.ts';
import { isClaimed } from './next.ts';

export interface BatchLimits {
  max_tasks: number;
  token_budget: number;
}

export function tokensOf({ title, metadata }: SpecNode): number {
  return Math.ceil((JSON.stringify({ title, metadata }).length / 3) * 1.15);
}

/** Letter case is ignored, because some file systems ignore it. */
function territory(root: string, node: SpecNode): string[] {
  return pathsOf(node).map((path) => `${resolve(root, withoutPattern(path)).toLowerCase()}/`);
}

function sharePath(root: string, first: SpecNode, second: SpecNode): boolean {
  const theirs = territory(root, second);
  return territory(root, first).some((ours) =>
    theirs.some((path) => path.startsWith(ours) || ours.startsWith(path)),
  );
}

function areLinked(first: SpecNode, second: SpecNode): boolean {
  const follows = (node: SpecNode, { id }: SpecNode): boolean => linksOf(node.stored).depends.includes(id);
  return follows(first, second) || follows(second, first);
}

/** Ready tasks that can be worked on at once, clear of each other and of the files that others have claimed. */
export function chooseBatch(
  root: string,
  spec: Spec,
  ready: readonly SpecNode[],
  limits: BatchLimits,
): SpecNode[] {
  const claimed = spec.list.filter(isClaimed);
  const batch: SpecNode[] = [];
  let tokens = 0;

  for (const node of ready) {
    const paths = pathsOf(node);
    if (paths.length === 0 || node.metadata.parallel === false) {
      if (batch.length > 0) break;
      if (!claimed.some((other) => sharePath(root, node, other))) return [node];
    }

    const clashes = (other: SpecNode): boolean => sharePath(root, node, other) || areLinked(node, other);
    if (batch.some(clashes) || claimed.some(clashes) || !paths.every((path) => isInside(root, path)))
      continue;

    tokens += tokensOf(node);
    if (batch.length > 0 && tokens > limits.token_budget) break;
    if (batch.push(node) === limits.max_tasks) break;
  }
  return batch;
}

/** Throws unless every one of the tasks can start, together. */
export function requireBatchStartable(root: string, spec: Spec, nodes: SpecNode[]): void {
  for (const [index, node] of nodes.entries()) {
    requireStartable(spec, node);

    const rival = nodes.slice(0, index).find((other) => sharePath(root, node, other));
    if (rival) {
      const message = `${rival.id} and ${node.id} work on the same path, so no task was started.`;
      throw new FoundryError('CONFLICT', message, 'prepare-batch gives tasks that can run together.');
    }
  }
}

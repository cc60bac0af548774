import { verificationTypeFrom } from '../format.ts';
import { isWork, type SpecNode, subtree } from '../nodes.ts';
import type { Spec } from '../spec.ts';

function isPassedVerify({ type, status }: SpecNode): boolean {
  return type === 'verify' && status === 'completed';
}

/** The completed verify nodes that answer for a task: those of its phase that wait for it, or test after it. */
export function outdatedBy(spec: Spec, task: SpecNode): SpecNode[] {
  const top = spec.phaseOf(task.id) ?? spec.root;
  if (!top || task.type === 'verify' || !isWork(task) || !spec.list.some(isPassedVerify)) return [];

  const nodes = subtree(spec.nodes, top);
  const place = nodes.indexOf(task);
  const covered = new Set(spec.readiness.lineage(task.id).map(({ id }) => id));
  const waitsForTask = ({ id }: SpecNode): boolean =>
    spec.readiness.lineage(id).some(({ blockedBy }) => blockedBy.some((other) => covered.has(other)));

  return nodes.filter((node, index) => {
    if (!isPassedVerify(node)) return false;

    const runsTests = verificationTypeFrom(node.metadata.verification_type) === 'run-tests';
    return (runsTests && index > place) || waitsForTask(node);
  });
}

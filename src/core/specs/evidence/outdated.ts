import type { Project } from '../../project.ts';
import { verificationTypeFrom } from '../format.ts';
import { isWork, type SpecNode, subtree } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { CheckRuns } from './check-runs.ts';
import { describeCheck } from './checks.ts';
import { type Evidence, evidenceOf, isRun } from './evidence.ts';
import { hasFailedSince } from './later-failure.ts';
import { workingTree } from './working-tree.ts';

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

type NodePass = Evidence & { id: string };

/** Oldest first. */
function passesIn({ list }: Spec): NodePass[] {
  const passes = list.flatMap(({ id, metadata }) =>
    evidenceOf(metadata)
      .filter((item) => item.result === 'passed' && isRun(item))
      .map((item) => ({ ...item, id })),
  );
  return passes.sort((a, b) => Date.parse(a.time) - Date.parse(b.time));
}

/** The newest pass of a check that has failed since. */
export function overtakenPass(project: Project, spec: Spec): NodePass | undefined {
  const newest = new Map(passesIn(spec).map((pass) => [describeCheck(pass), pass]));
  return [...newest.values()].find((pass) => hasFailedSince(project, pass));
}

/** The node whose checks passed last, if no check of the spec has passed on the working tree as it is now. */
export async function lastCheckedElsewhere(project: Project, spec: Spec): Promise<string | undefined> {
  const passes = passesIn(spec);
  const id = passes.at(-1)?.id;
  if (!id) return undefined;

  const tree = await workingTree(project);
  if (passes.some((pass) => pass.tree === tree.hash)) return undefined;

  // One gate can pass while another fails, so it takes all of that node's checks.
  const checks = passes.filter((pass) => pass.id === id);
  return checks.every((check) => project.use(CheckRuns).passOn(check, tree)) ? undefined : id;
}

import { isRecord } from '../../../platform/schema.ts';
import type { Project } from '../../project.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { CheckRuns } from './check-runs.ts';
import { type CheckRules, checksOf, describeCheck } from './checks.ts';
import { fitsCriteria } from './criteria.ts';
import { type Check, type Evidence, evidenceOf, isRun, sameCheck } from './evidence.ts';
import { failuresOn } from './failed-runs.ts';
import type { WorkingTree } from './working-tree.ts';

export interface CheckStanding {
  node: SpecNode;
  name: string;
  standing: 'passed' | 'failed' | 'waived' | 'stale' | 'not run';
  evidence?: Evidence;
}

/** Every check of `nodes`, with how it stands on the tree as it is now. */
export async function standingOfChecks(
  project: Project,
  spec: Spec,
  tree: WorkingTree,
  nodes: readonly SpecNode[],
  rules: CheckRules,
): Promise<CheckStanding[]> {
  const hasFailed = await failuresOn(project, tree);
  const isPassNow = (item: Evidence): boolean =>
    item.result === 'passed' && item.tree === tree.hash && !hasFailed(item, item);

  const passesNow = spec.list.flatMap(({ metadata }) => evidenceOf(metadata)).filter(isPassNow);
  const passes = new Map<string, Evidence | undefined>(
    passesNow.filter(isRun).map((item) => [describeCheck(item), item]),
  );

  // A pass on this very tree counts, whichever node or gate asked for the run.
  const passOf = (check: Check): Evidence | undefined => {
    const name = describeCheck(check);
    if (!passes.has(name)) {
      const kept = project.use(CheckRuns).passOn(check, tree);
      passes.set(name, kept && isPassNow(kept) ? kept : undefined);
    }
    return passes.get(name);
  };

  const standingOf = (node: SpecNode, check: Check): Pick<CheckStanding, 'standing' | 'evidence'> => {
    const evidence = passOf(check) ?? evidenceOf(node.metadata).find((item) => sameCheck(item, check));
    const failure = node.metadata.last_failure;

    if (evidence && isPassNow(evidence) && fitsCriteria(spec, node, evidence))
      return { standing: 'passed', evidence };
    if (isRecord(failure) && failure.check === check.check) return { standing: 'failed' };
    if (evidence?.result === 'waived') return { standing: 'waived', evidence };
    if (hasFailed(check)) return { standing: 'failed' };
    return { standing: evidence ? 'stale' : 'not run', evidence };
  };

  return nodes.flatMap((node) =>
    checksOf(node, rules).map((check) => ({ node, name: describeCheck(check), ...standingOf(node, check) })),
  );
}

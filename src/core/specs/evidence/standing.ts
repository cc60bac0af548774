import { isRecord } from '../../../platform/schema.ts';
import type { Project } from '../../project.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { CheckRuns } from './check-runs.ts';
import { type CheckRules, checksOf, describeCheck } from './checks.ts';
import { fitsCriteria } from './criteria.ts';
import { type Check, type Evidence, evidenceOf, isRun, sameCheck } from './evidence.ts';
import { failuresIn } from './failures.ts';
import type { WorkingTree } from './working-tree.ts';

export interface CheckStanding {
  node: SpecNode;
  name: string;
  standing: 'passed' | 'failed' | 'passed, then failed' | 'waived' | 'stale' | 'not run';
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
  const failures = await failuresIn(project);
  const isPassNow = (item: Evidence): boolean => item.result === 'passed' && item.tree === tree.hash;
  const saved = spec.list
    .flatMap(({ metadata }) => evidenceOf(metadata))
    .filter((item) => isRun(item) && item.result === 'passed')
    .sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

  const newest = (items: Evidence[]): Map<string, Evidence> =>
    new Map(items.map((item) => [describeCheck(item), item]));
  const lastPasses = newest(saved);
  const savedNow = newest(saved.filter(isPassNow));
  const passes = new Map<string, Evidence | undefined>();

  // A pass on this very tree counts, whichever node or gate asked for the run.
  const passOf = (check: Check): Evidence | undefined => {
    const name = describeCheck(check);
    if (!passes.has(name)) {
      const found = savedNow.get(name);
      const stands = found && !failures.castDoubtOn(found);
      passes.set(name, stands ? found : (project.use(CheckRuns).passOn(check, tree) ?? found));
    }
    return passes.get(name);
  };

  const standingOf = (node: SpecNode, check: Check): Pick<CheckStanding, 'standing' | 'evidence'> => {
    const own = evidenceOf(node.metadata).find((item) => sameCheck(item, check));
    const pass = passOf(check) ?? (own && isPassNow(own) && fitsCriteria(spec, node, own) ? own : undefined);
    const failure = node.metadata.last_failure;

    if (pass && !failures.castDoubtOn(pass)) return { standing: 'passed', evidence: pass };
    if (isRecord(failure) && failure.check === check.check) return { standing: 'failed' };
    if (own?.result === 'waived') return { standing: 'waived', evidence: own };
    if (pass) return { standing: 'passed, then failed' };
    if (failures.endedWith(check, lastPasses.get(describeCheck(check)))) return { standing: 'failed' };
    return { standing: own ? 'stale' : 'not run', evidence: own };
  };

  return nodes.flatMap((node) =>
    checksOf(node, rules).map((check) => ({ node, name: describeCheck(check), ...standingOf(node, check) })),
  );
}

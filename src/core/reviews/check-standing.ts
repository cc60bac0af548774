import { isRecord } from '../../platform/schema.ts';
import type { Project } from '../project.ts';
import { CheckRuns } from '../specs/evidence/check-runs.ts';
import { type CheckRules, checksOf, describeCheck } from '../specs/evidence/checks.ts';
import { fitsCriteria } from '../specs/evidence/criteria.ts';
import { type Check, type Evidence, evidenceOf, isRun, sameCheck } from '../specs/evidence/evidence.ts';
import { hasFailedSince } from '../specs/evidence/later-failure.ts';
import type { WorkingTree } from '../specs/evidence/working-tree.ts';
import type { SpecNode } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';

export interface CheckStanding {
  node: SpecNode;
  name: string;
  standing: 'passed' | 'failed' | 'waived' | 'overtaken' | 'stale' | 'not run';
  evidence?: Evidence;
}

/** Every check of `nodes`, with how it stands on the tree as it is now. */
export function standingOfChecks(
  project: Project,
  spec: Spec,
  tree: WorkingTree,
  nodes: readonly SpecNode[],
  rules: CheckRules,
): CheckStanding[] {
  const passesNow = spec.list
    .flatMap(({ metadata }) => evidenceOf(metadata))
    .filter((item) => item.result === 'passed' && item.tree === tree.hash);
  const passes = new Map<string, Evidence | undefined>(
    passesNow.filter(isRun).map((item) => [describeCheck(item), item]),
  );
  const overtaken = new Map<string, boolean>();

  // A pass on this very tree counts, whichever node or gate asked for the run.
  const passOf = (check: Check): Evidence | undefined => {
    const name = describeCheck(check);
    if (!passes.has(name)) passes.set(name, project.use(CheckRuns).passOn(check, tree));
    return passes.get(name);
  };

  const isOvertaken = (check: Check): boolean => {
    const name = describeCheck(check);
    const pass = passOf(check);
    if (pass && !overtaken.has(name)) overtaken.set(name, hasFailedSince(project, pass));
    return overtaken.get(name) ?? false;
  };

  return nodes.flatMap((node) =>
    checksOf(node, rules).map((check): CheckStanding => {
      const evidence = passOf(check) ?? evidenceOf(node.metadata).find((item) => sameCheck(item, check));
      const name = describeCheck(check);
      const failure = node.metadata.last_failure;
      const standings = {
        overtaken: isOvertaken(check),
        passed:
          evidence?.result === 'passed' && evidence.tree === tree.hash && fitsCriteria(spec, node, evidence),
        failed: isRecord(failure) && failure.check === check.check,
        waived: evidence?.result === 'waived',
        stale: evidence !== undefined,
      };
      const standing =
        (['overtaken', 'passed', 'failed', 'waived', 'stale'] as const).find((word) => standings[word]) ??
        'not run';
      return { node, name, standing, evidence };
    }),
  );
}

import { isRecord } from '../../platform/schema.ts';
import { type CheckRules, checksOf, describeCheck } from '../specs/evidence/checks.ts';
import { fitsCriteria } from '../specs/evidence/criteria.ts';
import { type Evidence, evidenceOf, sameCheck } from '../specs/evidence/evidence.ts';
import type { WorkingTree } from '../specs/evidence/working-tree.ts';
import type { SpecNode } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';

export interface CheckStanding {
  node: SpecNode;
  name: string;
  standing: 'passed' | 'failed' | 'waived' | 'stale' | 'not run';
  evidence?: Evidence;
}

/** Every check of `nodes`, with how it stands on the tree as it is now. */
export function standingOfChecks(
  spec: Spec,
  tree: WorkingTree,
  nodes: readonly SpecNode[],
  rules: CheckRules,
): CheckStanding[] {
  const passesNow = spec.list
    .flatMap(({ metadata }) => evidenceOf(metadata))
    .filter((item) => item.result === 'passed' && item.tree === tree.hash);
  const current = new Set(
    passesNow.filter(({ kind }) => kind === 'recipe' || kind === 'command').map(describeCheck),
  );

  return nodes.flatMap((node) =>
    checksOf(node, rules).map((check): CheckStanding => {
      const evidence = evidenceOf(node.metadata).find((item) => sameCheck(item, check));
      const name = describeCheck(check);
      const failure = node.metadata.last_failure;
      const standings = {
        // A pass on this very tree counts, whichever node asked for the run.
        passed:
          current.has(name) ||
          (evidence?.result === 'passed' &&
            evidence.tree === tree.hash &&
            fitsCriteria(spec, node, evidence)),
        failed: isRecord(failure) && failure.check === check.check,
        waived: evidence?.result === 'waived',
        stale: evidence !== undefined,
      };
      const standing =
        (['passed', 'failed', 'waived', 'stale'] as const).find((word) => standings[word]) ?? 'not run';
      return { node, name, standing, evidence };
    }),
  );
}

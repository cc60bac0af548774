import { listSome } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { textOf } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { checkRules, checksOf } from './checks.ts';
import { evidenceOf, isRun } from './evidence.ts';
import { standingOfChecks } from './standing.ts';
import { workingTree } from './working-tree.ts';

/** The node that the plan ended on. Earlier ones are expected to have passed on earlier trees. */
function lastChecked(nodes: SpecNode[]): SpecNode | undefined {
  const timeOf = ({ metadata }: SpecNode): number => Date.parse(textOf(metadata.completed_at) ?? '') || 0;
  return nodes
    .filter(({ metadata }) => evidenceOf(metadata).some((item) => item.result === 'passed' && isRun(item)))
    .sort((a, b) => timeOf(a) - timeOf(b))
    .at(-1);
}

/** Why the completed work may not be sound on the tree as it is now, and which node's checks would settle it. */
export async function doubtAbout(
  project: Project,
  spec: Spec,
): Promise<{ doubt: string; id: string } | undefined> {
  const rules = await checkRules(project, spec.list);
  const nodes = spec.list.filter((node) => node.status === 'completed' && checksOf(node, rules).some(isRun));
  if (nodes.length === 0) return undefined;

  const checks = await standingOfChecks(project, spec, await workingTree(project), nodes, rules);
  const failed = checks.filter(({ standing }) => standing === 'failed' || standing === 'passed, then failed');
  if (failed[0]) {
    const names = listSome([...new Set(failed.map(({ name }) => name))], 5);
    return {
      doubt: `checks of this spec have failed, and have not been verified since: ${names}`,
      id: failed[0].node.id,
    };
  }

  const last = lastChecked(nodes);
  const isStale = checks.some(({ node, standing }) => node === last && standing === 'stale');
  return last && isStale
    ? { doubt: "files have changed since this spec's checks last passed", id: last.id }
    : undefined;
}

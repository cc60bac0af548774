import { isRecord } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { criteriaDigest, isFidelityNode, targetOf } from '../specs/evidence/criteria.ts';
import { recordFidelityReview } from '../specs/evidence/evidence.ts';
import { listOf } from '../specs/format.ts';
import { SpecStore } from '../specs/store.ts';
import { isObjection, type Judgement } from './consensus.ts';
import { idsOf } from './plan-findings.ts';
import type { Scope } from './scope.ts';

/** Takes the passes on this tree from every node that vouches for the scope, or for more than it. */
async function withdraw(project: Project, { spec, top, tree }: Scope): Promise<void> {
  const covering = [undefined, ...(top ? spec.readiness.lineage(top.id) : [])].map((node) => node?.id);
  const ids = idsOf(
    spec.list.filter((node) => isFidelityNode(node) && covering.includes(targetOf(spec, node)?.id)),
  );
  if (ids.length === 0) return;

  const isOverturned = (item: unknown): boolean =>
    isRecord(item) && item.kind === 'fidelity' && item.result === 'passed' && item.tree === tree.hash;

  await project.use(SpecStore).change(spec.id, (draft) => {
    for (const { id, metadata } of ids.flatMap((id) => draft.nodes.get(id) ?? [])) {
      const evidence = listOf(metadata.evidence);
      const kept = evidence.filter((item) => !isOverturned(item));
      if (kept.length < evidence.length) draft.set(id, {}, { evidence: kept });
    }
  });
}

/** Saves a pass as evidence and returns the nodes that have it. A later objection on the same tree withdraws it. */
export async function settleVerifyNodes(
  project: Project,
  scope: Scope,
  judgement: Judgement,
): Promise<string[]> {
  const { spec, tree, base, verifies } = scope;
  if (isObjection(judgement)) await withdraw(project, scope);
  if (judgement.verdict !== 'pass') return [];

  const votes = judgement.reviewers
    .map(({ provider, verdict = 'no answer' }) => `${provider}: ${verdict}`)
    .join(', ');
  const note = clip(
    `${votes || 'Unchanged since its tasks passed'}; base ${base?.slice(0, 12) ?? 'none'}`,
    500,
  );

  for (const node of verifies) {
    const criteria = criteriaDigest(spec, node);
    await recordFidelityReview(project, {
      specId: spec.id,
      nodeId: node.id,
      tree: tree.hash,
      criteria,
      note,
    });
  }
  return idsOf(verifies);
}

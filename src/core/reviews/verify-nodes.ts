import { isRecord } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { criteriaDigest } from '../specs/evidence/criteria.ts';
import { recordFidelityReview } from '../specs/evidence/evidence.ts';
import { listOf } from '../specs/format.ts';
import { SpecStore } from '../specs/store.ts';
import { idsOf } from './plan-findings.ts';
import type { Judgement } from './review.ts';
import type { Scope } from './scope.ts';

function withdraw(project: Project, { spec, tree }: Scope, ids: string[]): Promise<void> {
  const isOverturned = (item: unknown): boolean =>
    isRecord(item) && item.kind === 'fidelity' && item.result === 'passed' && item.tree === tree.hash;

  return project.use(SpecStore).change(spec.id, (draft) => {
    for (const { id, status, metadata } of ids.flatMap((id) => draft.nodes.get(id) ?? [])) {
      const evidence = listOf(metadata.evidence);
      if (status === 'completed' || !evidence.some(isOverturned)) continue;
      draft.set(id, {}, { evidence: evidence.filter((item) => !isOverturned(item)) });
    }
  });
}

/** Saves a pass as evidence and returns the nodes that have it. A later failure on the same tree withdraws it. */
export async function settleVerifyNodes(
  project: Project,
  scope: Scope,
  judgement: Judgement,
): Promise<string[]> {
  const { verdict, reviewers } = judgement;
  const ids = idsOf(scope.verifies);
  if (ids.length === 0 || verdict === 'unknown') return [];
  if (verdict !== 'pass') return withdraw(project, scope, ids).then(() => []);

  const votes = reviewers.map(({ provider, verdict = 'no answer' }) => `${provider}: ${verdict}`).join(', ');
  const note = clip(
    `${votes || 'Unchanged since its tasks passed'}; base ${scope.base?.slice(0, 12) ?? 'none'}`,
    500,
  );
  const { spec, tree, verifies } = scope;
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
  return ids;
}

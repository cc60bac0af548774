import { isRecord } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { criteriaDigest, isFidelityNode, targetOf } from '../specs/evidence/criteria.ts';
import { recordFidelityReview } from '../specs/evidence/evidence.ts';
import { listOf } from '../specs/format.ts';
import { idsOf } from '../specs/nodes.ts';
import { SpecStore } from '../specs/store.ts';
import type { Judgement } from './consensus.ts';
import type { Scope } from './scope.ts';

/** Takes the passes on this tree from every node that vouches for the scope, or for more than it. */
export async function withdrawPasses(project: Project, { spec, top, tree }: Scope): Promise<void> {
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

/** Saves a pass as the evidence of the nodes that vouch for exactly this scope. */
export async function recordPass(project: Project, scope: Scope, { reviewers }: Judgement): Promise<void> {
  const { spec, tree, base = 'none', verifies } = scope;
  const votes = reviewers.map(({ provider, verdict = 'no answer' }) => `${provider}: ${verdict}`).join(', ');
  const note = clip(`${votes || 'Unchanged since its tasks passed'}; base ${base.slice(0, 12)}`, 500);
  const pass = { specId: spec.id, tree: tree.hash, note };

  for (const node of verifies)
    await recordFidelityReview(project, { ...pass, nodeId: node.id, criteria: criteriaDigest(spec, node) });
}

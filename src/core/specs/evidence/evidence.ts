import { headCommit } from '../../../platform/git.ts';
import { isRecord } from '../../../platform/schema.ts';
import type { Project } from '../../project.ts';
import type { Draft } from '../draft.ts';
import { type Fields, fieldsOf, listOf } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import { SpecStore } from '../store.ts';

/** One item of a node's `metadata.evidence`. A node keeps the newest for each check. */
export interface Evidence {
  version: 1;
  kind: 'recipe' | 'command' | 'manual' | 'fidelity';
  /** The recipe with its arguments, the shell command, or the kind again. */
  check: string;
  result: 'passed' | 'waived';
  /** The hash of the working tree that it speaks for. */
  tree: string;
  /** For a review, the digest of what it held the code to. */
  criteria?: string;
  commit?: string;
  time: string;
  tests?: Fields;
  /** A waiver's reason, or a review's summary. */
  note?: string;
}

export type Check = Pick<Evidence, 'kind' | 'check'>;

/** A recipe and its arguments, which may have been written as the command that replies show. */
export function recipeLine(written: string): string {
  return written
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^just (--one )?/, '');
}

export function sameCheck(first: Check, second: Check): boolean {
  if (first.kind !== second.kind) return false;
  return (
    first.check === second.check ||
    (first.kind === 'recipe' && recipeLine(first.check) === recipeLine(second.check))
  );
}

/** Whether a program decides it, and not a person or a review. */
export function isRun({ kind }: Check): boolean {
  return kind === 'recipe' || kind === 'command';
}

function isEvidence(item: unknown): item is Evidence {
  return isRecord(item) && item.version === 1 && typeof item.check === 'string';
}

export function evidenceOf(metadata: Fields): Evidence[] {
  return listOf(metadata.evidence).filter(isEvidence);
}

export function addEvidence(draft: Draft, id: string, items: Evidence[]): void {
  if (items.length === 0) return;

  const { metadata } = draft.stored(id);
  const isReplaced = (old: unknown): boolean => isEvidence(old) && items.some((item) => sameCheck(item, old));
  const others = listOf(fieldsOf(metadata).evidence).filter((old) => !isReplaced(old));
  draft.set(id, {}, { evidence: [...others, ...items] });
}

/** A person or a review judged the plan as well as the tree, and the tree's hash leaves the plan out. */
export function dropJudgements(draft: Draft, { id, metadata }: SpecNode): void {
  const all = listOf(metadata.evidence);
  const evidence = all.filter((item) => !isEvidence(item) || isRun(item));
  if (evidence.length < all.length) draft.set(id, {}, { evidence });
}

/**
 * Saves a passing fidelity review on a verify node, which can then be completed for as long as the tree
 * and the criteria stay the same. Both are as they were before the review read any file.
 */
export async function recordFidelityReview(
  project: Project,
  review: { specId: string; nodeId: string; tree: string; criteria: string; note?: string },
): Promise<void> {
  const { specId, nodeId, ...judged } = review;
  const commit = await headCommit(project);
  const pass = { version: 1, kind: 'fidelity', check: 'fidelity', result: 'passed' } as const;

  await project.use(SpecStore).change(specId, (draft) => {
    addEvidence(draft, draft.node(nodeId).id, [{ ...pass, ...judged, commit, time: draft.now }]);
  });
}

import { createHash } from 'node:crypto';
import { type Fields, textOf, textsOf, verificationTypeFrom } from '../format.ts';
import { isTaskType, purposeOf, type SpecNode, subtree } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import type { Evidence } from './evidence.ts';

export function isFidelityNode({ type, metadata }: SpecNode): boolean {
  return type === 'verify' && verificationTypeFrom(metadata.verification_type) === 'fidelity';
}

/** What a verify node vouches for. Undefined is the whole spec. */
export function targetOf(spec: Spec, { metadata, parent = '' }: SpecNode): SpecNode | undefined {
  const holdsTask = (node: SpecNode): boolean =>
    subtree(spec.nodes, node).some(({ type }) => isTaskType(type) && type !== 'verify');

  const named = spec.nodes.get(textOf(metadata.target) ?? '');
  const target =
    named ?? (metadata.scope === 'spec' ? undefined : spec.readiness.lineage(parent).find(holdsTask));
  return target === spec.root ? undefined : target;
}

/** What a node asks for besides its title, by the label that a reviewer sees. */
export function demandsOf(node: SpecNode): Fields {
  const { metadata, stored } = node;
  return {
    Description: purposeOf(node) ?? stored.description,
    Detail: metadata.details,
    File: metadata.file_path,
    Requirement: metadata.requirements,
    'Acceptance criterion': metadata.acceptance_criteria,
    Expected: metadata.expected,
  };
}

/** A digest of all that the review for a verify node holds the code to. Progress and order leave it as it is. */
export function criteriaDigest(spec: Spec, verify: SpecNode): string {
  const target = targetOf(spec, verify);
  const reviewed = target
    ? [...spec.readiness.lineage(target.id), ...subtree(spec.nodes, target)]
    : spec.list;
  const binding = new Set([
    verify,
    ...reviewed.filter((node) => node.type !== 'verify' && node !== spec.root),
  ]);

  const words = [...binding].map((node) =>
    JSON.stringify([node.title, ...Object.values(demandsOf(node)).flatMap(textsOf)]),
  );
  return createHash('sha256').update(words.sort().join('\n')).digest('hex').slice(0, 32);
}

/** False for a review of other criteria than the node's present ones. Other evidence does not rest on them. */
export function fitsCriteria(spec: Spec, node: SpecNode, { kind, result, criteria }: Evidence): boolean {
  return kind !== 'fidelity' || result === 'waived' || criteria === criteriaDigest(spec, node);
}

import { clip } from '../../../platform/text.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { describeCheck, type Verification, verificationOf } from './checks.ts';
import { evidenceOf } from './evidence.ts';
import { removedChecks } from './removal.ts';

export interface Shortfall {
  unverified: string[];
  waived: string[];
  removed_checks: string[];
}

export function tally(spec: Spec): Record<Verification, number> {
  const counts = { verified: 0, waived: 0, unverified: 0 };

  for (const node of spec.list) {
    const verification = verificationOf(spec, node);
    if (verification) counts[verification]++;
  }
  return counts;
}

/** What in a spec was called done without proof. */
export function shortfallOf(spec: Spec): Shortfall {
  const having = (wanted: Verification): SpecNode[] =>
    spec.list.filter((node) => verificationOf(spec, node) === wanted);

  return {
    unverified: having('unverified').map(({ id }) => id),
    waived: having('waived').flatMap(({ id, metadata }) =>
      evidenceOf(metadata)
        .filter(({ result }) => result === 'waived')
        .map((item) => clip(`${id}: ${describeCheck(item)} (${item.note})`, 200)),
    ),
    removed_checks: removedChecks(spec),
  };
}

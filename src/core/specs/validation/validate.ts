import type { Draft } from '../draft.ts';
import type { Spec } from '../spec.ts';
import { dependencies } from './dependencies.ts';
import type { Diagnostic } from './diagnostic.ts';
import { nodeFields, nodeMetadata, topFields } from './fields.ts';
import { childList, counts, parentage } from './tree.ts';

/** Errors first, and of those the ones that stop work. */
export function diagnose(spec: Spec): Diagnostic[] {
  const found = [
    ...dependencies(spec),
    ...topFields(spec),
    ...spec.list.flatMap((node) => [
      ...nodeFields(node),
      ...parentage(spec, node),
      ...childList(spec, node),
      ...counts(node),
    ]),
    ...spec.list.flatMap((node) => [...nodeMetadata(spec, node)]),
  ];
  return found.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}

/** Makes every repair that needs no judgement, and returns what it repaired. */
export function repair(draft: Draft): Diagnostic[] {
  const fixable = diagnose(draft).filter(({ fix }) => fix);

  for (const { fix } of fixable) fix?.(draft);
  draft.rollUp();
  return fixable;
}

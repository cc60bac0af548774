import { plainText } from '../../../platform/text.ts';
import type { SpecDocument } from '../format.ts';
import { Spec } from '../spec.ts';

/** The plan as it was first written, without what was added later. */
function planOf(document: SpecDocument): string {
  const { mission, list } = new Spec('', 'active', document);
  return JSON.stringify([
    mission,
    list.filter(({ metadata }) => !metadata.added_at).map(({ title }) => title),
  ]);
}

/** An id is a name and a day, so two branches can give one to different plans, which must not be fused. */
export function areTwoSpecs(first: SpecDocument, second: SpecDocument): boolean {
  const gap = Date.parse(plainText(first.generated)) - Date.parse(plainText(second.generated));
  return Math.abs(gap) > 0 && planOf(first) !== planOf(second);
}

import type { Stamp } from '../../core/memory/change.ts';
import type { Timeline } from '../../core/memory/timeline.ts';
import { type PageRequest, paginate } from '../../platform/paging.ts';
import { type InferShape, integer, optional, string } from '../../platform/schema.ts';
import { ageFields, ageOf } from './shapes.ts';

export const versionFields = {
  id: string(),
  ...ageFields,
  validFrom: integer(),
  validTo: optional(integer()),
};
export const historyFields = { totalVersions: integer(), next_cursor: optional(string()) };

/** A page of versions, oldest first. Only those on the page are put together. */
export function historyPage<Change extends Stamp, Value, Shown>(
  timeline: Timeline<Change, Value> | undefined,
  request: PageRequest,
  show: (value: Value) => Shown,
): { history: (Shown & InferShape<typeof versionFields>)[] } & InferShape<typeof historyFields> {
  const { items, total_count, next_cursor } = paginate(timeline?.versions() ?? [], request, (version) => {
    const { id, validFrom, validTo, changeCount } = version;
    return { ...show(timeline?.after(changeCount) as Value), id, ...ageOf(version), validFrom, validTo };
  });
  return { history: items, totalVersions: total_count, next_cursor };
}

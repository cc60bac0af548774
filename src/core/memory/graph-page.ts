import { largestPage, offsetOf, type PageRequest, paginate, usualPage } from '../../platform/paging.ts';
import type { Entity } from './entity.ts';
import type { Relation } from './relation.ts';

/** An entity of which a reply may show only some observations. */
export interface ShownEntity extends Entity {
  omitted_observations?: number;
}

export interface GraphPage {
  entities: ShownEntity[];
  relations: Relation[];
  next_cursor?: string;
}

/** The part of a page that entities may fill; the rest is for their relations. */
const entityShare = 0.7;

export function showing(entity: Entity, observations: string[]): ShownEntity {
  const omitted = entity.observations.length - observations.length;
  return omitted === 0 ? entity : { ...entity, observations, omitted_observations: omitted };
}

/** An entity in parts that each fit a page. They are cut the same way whatever the limit, so cursors hold. */
function parts(entity: ShownEntity): ShownEntity[] {
  if (entity.omitted_observations) return [entity];

  const found: ShownEntity[] = [];
  let cursor: string | undefined;
  do {
    const page = paginate(entity.observations, { cursor, characters: 30_000 }, (text) => text);
    found.push(showing(entity, page.items));
    cursor = page.next_cursor;
  } while (cursor);
  return found;
}

/** The entities from `start` that share a page, and whether any follow. */
function group(
  entities: Iterable<ShownEntity>,
  start: number,
  fits: (count: number, characters: number) => boolean,
): { members: ShownEntity[]; isLast: boolean } {
  const members: ShownEntity[] = [];
  let [position, characters] = [0, 0];

  for (const entity of entities) {
    if (position++ < start) continue;

    characters += JSON.stringify(entity).length;
    if (members.length > 0 && !fits(members.length + 1, characters)) return { members, isLast: false };
    members.push(entity);
  }
  return { members, isLast: true };
}

/**
 * A page of entities with their relations. When a group's relations or observations overflow, the next pages
 * finish that group, and the cursor is `start.size.offset`.
 */
export function graphPage(
  entities: Iterable<ShownEntity>,
  relationsOf: (names: string[]) => Relation[],
  { cursor, limit, characters = limit === undefined ? usualPage : largestPage }: PageRequest,
): GraphPage {
  const [start = 0, size, offset = 0] = cursor?.split('.').map(offsetOf) ?? [];
  const { members, isLast } = group(entities, start, (count, length) =>
    size === undefined ? count <= (limit ?? count) && length <= characters * entityShare : count <= size,
  );

  const items = [...members.flatMap(parts), ...relationsOf(members.map(({ name }) => name))];
  const page = paginate(items, { cursor: String(offset), characters }, (item) => item);
  const nextGroup = isLast ? undefined : String(start + members.length);

  return {
    entities: page.items.filter((item) => 'name' in item),
    relations: page.items.filter((item) => 'from' in item),
    next_cursor: page.next_cursor ? `${start}.${members.length}.${page.next_cursor}` : nextGroup,
  };
}

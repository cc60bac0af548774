import { FoundryError } from './errors.ts';
import { integer, optional, string, unlisted } from './schema.ts';
import { quoted } from './text.ts';

/** No reply is longer than this. */
export const replyLimit = 40_000;

/** What the items of a page may take, so that a usual reply stays under 4,000 characters. */
export const usualPage = 3_500;

/** What the items of a page may take when the caller asked for many. */
export const largestPage = 36_000;

export const cursorArgument = optional(string());
export const limitArgument = unlisted(integer('The most items on a page', { minimum: 1 }));
export const pageFields = { total_count: integer(), next_cursor: optional(string()) };

export interface Page<Item> {
  items: Item[];
  total_count: number;
  next_cursor?: string;
}

export interface PageRequest {
  cursor?: string;
  /** The most items. Giving it also lifts the size of the page from usual to largest. */
  limit?: number;
  characters?: number;
}

export function offsetOf(cursor: string | undefined): number {
  if (cursor === undefined) return 0;
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);

  throw new FoundryError(
    'VALIDATION_ERROR',
    `${quoted(cursor)} is not a cursor.`,
    'Pass the next_cursor of the previous page, or leave it out to start again.',
  );
}

/** One page of `all`, bounded by count and by size. Only the items on the page go through `present`. */
export function paginate<Source, Item>(
  all: readonly Source[],
  { cursor, limit, characters = limit === undefined ? usualPage : largestPage }: PageRequest,
  present: (source: Source) => Item,
): Page<Item> {
  const items: Item[] = [];
  let position = offsetOf(cursor);
  let room = characters;

  for (; position < all.length && items.length !== limit; position++) {
    const item = present(all[position] as Source);
    room -= JSON.stringify(item).length + 1;
    if (room < 0 && items.length > 0) break;
    items.push(item);
  }

  return {
    items,
    total_count: all.length,
    next_cursor: position < all.length ? String(position) : undefined,
  };
}

import { givenRelation } from '../../core/memory/schemas.ts';
import type { Version } from '../../core/memory/timeline.ts';
import { cursorArgument, paginate } from '../../platform/paging.ts';
import {
  array,
  boolean,
  type InferShape,
  integer,
  object,
  optional,
  string,
  text,
} from '../../platform/schema.ts';
import type { Context } from '../operation.ts';

export const pageArguments = { limit: optional(integer(undefined, { minimum: 1 })), cursor: cursorArgument };

export const entityFields = {
  name: string(),
  entityType: string(),
  observations: array(string()),
  omitted_observations: optional(integer()),
};

export const graphFields = {
  entities: array(object(entityFields)),
  relations: array(givenRelation),
  next_cursor: optional(string()),
};

export const ageFields = {
  version: optional(integer()),
  createdAt: optional(integer()),
  updatedAt: optional(integer()),
};

export function ageOf(latest: Version | undefined): InferShape<typeof ageFields> {
  return { version: latest?.version, createdAt: latest?.createdAt, updatedAt: latest?.validFrom };
}

export const deletionFields = { success: boolean(), message: string(), deleted: integer() };

/** The start of a list that only repeats what the caller sent. A call must not fail for its reply's length. */
export function echoed<Item>(items: readonly Item[], { warn }: Context, characters = 16_000): Item[] {
  const page = paginate(items, { characters }, (item) => item).items;
  const shown = JSON.stringify(page).length > characters + 1 ? [] : page;

  if (shown.length < items.length)
    warn(`All was done, but a list here shows only ${shown.length} of ${items.length}.`);
  return shown;
}

export const queryArgument = text(undefined, { maxLength: 10_000 });

/** How much of one entity a search shows; open_nodes gives the rest. */
export const excerptLength = 2_000;

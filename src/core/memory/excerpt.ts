import { paginate } from '../../platform/paging.ts';
import { SearchIndex } from '../search/search-index.ts';
import type { Entity } from './entity.ts';
import { type ShownEntity, showing } from './graph-page.ts';

/** An entity cut down to about `characters`: the observations that bear on `query`, then the newest. */
export function excerptOf(entity: Entity, query: string, characters: number): ShownEntity {
  const { observations } = entity;
  if (observations.length < 2 || JSON.stringify(observations).length <= characters) return entity;

  const index = new SearchIndex<string>();
  for (const text of query ? observations : []) index.set(text, text);

  const wanted = query.toLowerCase();
  const newest = observations.toReversed();
  const preferred = new Set([
    ...newest.filter((text) => text.toLowerCase().includes(wanted)),
    ...index.search(query, { limit: 50 }).hits.map(({ key }) => key),
    ...newest,
  ]);

  const kept = new Set(paginate([...preferred], { characters }, (text) => text).items);
  return showing(
    entity,
    observations.filter((text) => kept.has(text)),
  );
}

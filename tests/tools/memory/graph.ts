import assert from 'node:assert/strict';
import { scenario } from '../../support/repository.ts';

export const log = '.foundry/memory.jsonl';

export const entity = (name, ...observations) => ({ name, entityType: 'note', observations });
export const key = (from, to, relationType = 'uses') => ({ from, to, relationType });
export const namesOf = ({ entities }) => entities.map(({ name }) => name);

/** A server whose memory holds these. */
export async function remembering(t, entities, relations = []) {
  const { repo, foundry } = await scenario(t);
  await foundry.call('create_entities', { entities });
  await foundry.call('create_relations', { relations });
  return { repo, foundry };
}

/** Follows `next_cursor` to the end, and joins the lists of all pages. */
export async function everyPage(foundry, tool, args = {}) {
  const all: any = { pages: 0 };
  let cursor;

  do {
    const page = await foundry.call(tool, { ...args, cursor });
    assert.ok(JSON.stringify(page).length <= 40_000);
    for (const [name, list] of Object.entries(page))
      if (Array.isArray(list)) all[name] = [...(all[name] ?? []), ...list];
    cursor = page.next_cursor;
    all.pages++;
  } while (cursor);
  return all;
}

import { FoundryError } from '../../../platform/errors.ts';
import { describeCycle, findCycles } from '../cycles.ts';
import type { Draft } from '../draft.ts';
import { fieldsOf } from '../format.ts';
import { type Links, linksOf } from '../nodes.ts';

export const linkTypes = ['blocked_by', 'blocks', 'depends'] as const;
export type LinkType = (typeof linkTypes)[number];

const mirrors: Partial<Record<LinkType, LinkType>> = { blocked_by: 'blocks', blocks: 'blocked_by' };

/** Writes the lists under their present names, keeping any other keys. */
export function setLinks(draft: Draft, id: string, change: (links: Links) => Partial<Links>): void {
  const stored = draft.stored(id);
  const links = linksOf(stored);
  const others = fieldsOf(stored.dependencies);

  draft.set(id, {
    dependencies: { ...others, hard: undefined, soft: undefined, ...links, ...change(links) },
  });
}

/** Adds to one list of one node. False when it had them all. */
export function addLinks(draft: Draft, id: string, type: LinkType, targets: readonly string[]): boolean {
  const present = linksOf(draft.stored(id))[type];
  const all = new Set([...present, ...targets]);
  if (all.size === new Set(present).size) return false;

  setLinks(draft, id, () => ({ [type]: [...all] }));
  return true;
}

function dropLink(draft: Draft, id: string, type: LinkType, target: string): boolean {
  if (!linksOf(draft.stored(id))[type].includes(target)) return false;

  setLinks(draft, id, (links) => ({ [type]: links[type].filter((other) => other !== target) }));
  return true;
}

/** Makes both ends of a link. False when it was there. */
export function link(draft: Draft, id: string, type: LinkType, target: string): boolean {
  const mirror = mirrors[type];
  const isNewThere = mirror !== undefined && addLinks(draft, target, mirror, [id]);
  return addLinks(draft, id, type, [target]) || isNewThere;
}

/** Removes both ends of a link. False when there was none. */
export function unlink(draft: Draft, id: string, type: LinkType, target: string): boolean {
  const mirror = mirrors[type];
  const wasThere = mirror !== undefined && dropLink(draft, target, mirror, id);
  return dropLink(draft, id, type, target) || wasThere;
}

/** A spec that has cycles already can still be edited, so long as it gains none. */
export function refuseNewCycles(draft: Draft): void {
  const most = 100;
  const after = findCycles(draft.list, most);
  const before = after.length > 0 ? findCycles(draft.original.list, most) : [];
  if (after.length <= before.length) return;

  const cycle = describeCycle(after.find((ids) => !before.some((old) => old.join() === ids.join())) ?? []);
  const remediation = 'Nothing was written. A parent waits for its children, so it is part of their cycles.';
  throw new FoundryError('CIRCULAR_DEPENDENCY', `These would wait for each other: ${cycle}.`, remediation);
}

import { plainText } from '../../../platform/text.ts';
import type { SpecDocument } from '../format.ts';
import { readNodes, type SpecNode } from '../nodes.ts';
import { sides, type Versions } from './values.ts';

/** One piece of work, as each version that has it holds it. Its ids there may differ. */
export type Counterparts = Partial<Versions<SpecNode>>;

/**
 * Matches nodes across the versions. An id alone will not do: two branches give the next free one to different
 * tasks, and once a merge has renumbered one of them, later commits of its branch still use the old id.
 */
export function matchNodes(versions: Versions<SpecDocument>): Counterparts[] {
  const all = sides.flatMap((side) =>
    [...readNodes(versions[side]).values()].map((node) => ({ side, node })),
  );
  // A rival that has `added_at` cannot be mistaken for the node that kept the id.
  const contested = new Set(all.map(({ node: { metadata } }) => !metadata.added_at && metadata.first_id));
  // After a squash, both sides have the plan and the base does not.
  const hasNoBase = Object.keys(versions.base.hierarchy).length === 0;
  const matches = new Map<string, Counterparts>();

  const identityOf = ({ id, type, title, metadata }: SpecNode): string => {
    const firstId = plainText(metadata.first_id ?? id);
    if (metadata.added_at) return `${firstId} ${plainText(metadata.added_at)}`;

    // A node that was added by hand has only its title to tell it from a rival.
    const isSettled =
      (hasNoBase || Object.hasOwn(versions.base.hierarchy, firstId)) && !contested.has(firstId);
    return isSettled || type === 'spec' ? firstId : `${firstId} ${title}`;
  };

  for (const { side, node } of all) {
    const isPastedCopy = matches.get(identityOf(node))?.[side] !== undefined;
    const identity = isPastedCopy ? `${identityOf(node)} ${node.id}` : identityOf(node);
    matches.set(identity, { ...matches.get(identity), [side]: node });
  }
  return [...matches.values()];
}

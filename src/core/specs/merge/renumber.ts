import { isRecord } from '../../../platform/schema.ts';
import { quoted } from '../../../platform/text.ts';
import { idSource, usedIds } from '../edit/ids.ts';
import { fieldsOf, type SpecDocument } from '../format.ts';
import { readNodes, type SpecNode } from '../nodes.ts';
import { type Counterparts, matchNodes } from './identities.ts';
import { eachSide, sides, type Versions } from './values.ts';

type NewIds = Map<string, string>;

/** Who keeps a contested id: what both sides have, then our additions, then theirs, and last what is removed. */
function rankOf({ base, ours, theirs }: Counterparts): number {
  if (ours && theirs) return 0;
  if (base) return 3;
  return ours ? 1 : 2;
}

/** Our nodes whose ids their journal cites for other work, which they added and then removed. */
function oursUnderTheirRemoved({ base, ours, theirs }: Versions<SpecDocument>): SpecNode[] {
  const known = new Set(usedIds(base));
  const removed = new Set(
    usedIds(theirs).filter((id) => !known.has(id) && !Object.hasOwn(theirs.hierarchy, id)),
  );
  return known.size > 0 ? [...readNodes(ours).values()].filter(({ id }) => removed.has(id)) : [];
}

function chooseIds(versions: Versions<SpecDocument>): Versions<NewIds> {
  const newIds = eachSide((): NewIds => new Map());
  const nextId = idSource(sides.flatMap((side) => usedIds(versions[side])));
  const retired = new Set(usedIds(versions.ours).filter((id) => !Object.hasOwn(versions.ours.hierarchy, id)));
  const taken = new Set<string>();

  for (const match of matchNodes(versions).sort((a, b) => rankOf(a) - rankOf(b))) {
    const { base, ours, theirs } = match;
    // As with any other value, the side that has changed it decides.
    const side = theirs && (!ours || ours.id === base?.id) ? 'theirs' : ours ? 'ours' : 'base';
    const { id, type, parent = '' } = match[side] as SpecNode;

    const newParent = newIds[side].get(parent);
    const isDisplaced = taken.has(id) || (!base && (newParent !== undefined || retired.has(id)));
    const chosen = isDisplaced ? nextId(type, newParent ?? parent) : id;
    taken.add(chosen);

    for (const each of sides) {
      const old = match[each]?.id;
      if (old !== undefined && old !== chosen) newIds[each].set(old, chosen);
    }
  }

  for (const { id, type, parent = '' } of oursUnderTheirRemoved(versions))
    newIds.theirs.set(id, nextId(type, parent));
  return newIds;
}

/** The fields of nodes and journal entries that hold ids, at any depth. Prose is left as it was written. */
const references = ['id', 'parent', 'children', 'dependencies', 'task_id', 'target', 'removed_checks'];

function withNewIds(value: unknown, newIds: NewIds, isReference = false): unknown {
  if (typeof value === 'string' && isReference) {
    // A removed check is written as `task-1-2: lint`.
    return newIds.get(value) ?? value.replace(/^[^:]+(?=: )/, (id) => newIds.get(id) ?? id);
  }
  if (Array.isArray(value)) return value.map((item) => withNewIds(item, newIds, isReference));
  if (!isRecord(value)) return value;

  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, item]) => [key, withNewIds(item, newIds, isReference || references.includes(key))]),
  );
}

function renumbered(document: SpecDocument, newIds: NewIds): SpecDocument {
  if (newIds.size === 0) return document;

  const nodes = Object.entries(document.hierarchy).map(([id, stored]) => {
    const node = withNewIds(stored, newIds) as SpecNode['stored'];
    if (!newIds.has(id)) return [id, node];

    const metadata = fieldsOf(node.metadata);
    return [newIds.get(id), { ...node, metadata: { ...metadata, first_id: metadata.first_id ?? id } }];
  });
  const journal = withNewIds(document.journal, newIds) as SpecDocument['journal'];
  return { ...document, hierarchy: Object.fromEntries(nodes), journal };
}

/** The versions with one id for each piece of work, and a sentence for each id that a side must give up. */
export function alignIds(versions: Versions<SpecDocument>): {
  aligned: Versions<SpecDocument>;
  changes: string[];
} {
  const newIds = chooseIds(versions);
  const changes = (['ours', 'theirs'] as const).flatMap((side) =>
    [...newIds[side]]
      .filter(([old]) => Object.hasOwn(versions[side].hierarchy, old))
      .map(([old, id]) => `${old} ${quoted(versions[side].hierarchy[old]?.title)} is now ${id}.`),
  );
  return { aligned: eachSide((side) => renumbered(versions[side], newIds[side])), changes };
}

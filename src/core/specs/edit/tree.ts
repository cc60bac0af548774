import { FoundryError } from '../../../platform/errors.ts';
import { counted } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { textsOf } from '../format.ts';
import { addEntry } from '../journal.ts';
import { isWork, linksOf, type SpecNode, subtree } from '../nodes.ts';
import { link, linkTypes, refuseNewCycles, setLinks, unlink } from './links.ts';
import { type PlannedNode, plant } from './planting.ts';

/** The verify nodes that end a parent's children. */
function closingNodes(draft: Draft, { children }: SpecNode): string[] {
  return children.slice(children.findLastIndex((id) => draft.node(id).type !== 'verify') + 1);
}

/** A task goes before the verify nodes that close its parent, and they wait for it. */
function placeUnder(
  draft: Draft,
  parent: SpecNode,
  type: string,
  position: number | undefined,
): { at: number; waiting: string[] } {
  const closing = type === 'verify' ? [] : closingNodes(draft, parent);
  const listed = textsOf(parent.stored.children);
  const at = position ?? listed.findIndex((id) => closing.includes(id));

  return {
    at: at === -1 ? listed.length : at,
    waiting: closing.filter((id) => !listed.slice(0, position ?? 0).includes(id)),
  };
}

export function addNode(draft: Draft, parent: SpecNode, node: PlannedNode, position?: number): string {
  const { at, waiting } = placeUnder(draft, parent, node.type, position);
  const id = plant(draft, parent.id, [node], at).get(node) as string;

  for (const verify of waiting.filter((other) => !node.dependsOn?.includes(other)))
    link(draft, verify, 'blocked_by', id);
  refuseNewCycles(draft);
  return id;
}

function detach(draft: Draft, { id, parent }: SpecNode): void {
  if (parent === undefined) {
    throw new FoundryError(
      'VALIDATION_ERROR',
      `${id} is the root of the spec.`,
      'Use lifecycle for the whole spec.',
    );
  }

  // A parent that was in progress only through this child must not look claimed without it.
  const { children, status, metadata, stored } = draft.node(parent);
  const isIdle = children.length === 1 && status === 'in_progress' && !metadata.claimed_by;
  const rest = textsOf(stored.children).filter((child) => child !== id);
  draft.set(parent, { children: rest, ...(isIdle && { status: 'pending' }) });
}

/** The node keeps its id, which the journal and commit messages may cite. */
export function moveNode(draft: Draft, node: SpecNode, parent: SpecNode, position?: number): void {
  const { id, type } = node;
  if (draft.readiness.lineage(parent.id).includes(node)) {
    throw new FoundryError(
      'CIRCULAR_DEPENDENCY',
      `${parent.id} lies within ${id}.`,
      'Choose another parent.',
    );
  }

  const isOpenLeaf = parent.children.length === 0 && isWork(parent) && parent.status !== 'completed';
  if (node.status === 'completed' && isOpenLeaf) {
    const message = `With the completed ${id} as its only child, ${parent.id} would count as done.`;
    throw new FoundryError('CONFLICT', message, 'Add a subtask for what remains of it first.');
  }

  const isLeaving = node.parent !== undefined && node.parent !== parent.id;
  const wereWaiting = isLeaving ? closingNodes(draft, draft.node(node.parent as string)) : [];
  const others = (ids: readonly string[]): string[] => ids.filter((child) => child !== id);
  const siblings = others(textsOf(parent.stored.children));
  const rest = { ...parent, children: others(parent.children), stored: { children: siblings } };
  const { at, waiting } = placeUnder(draft, rest, type, position);

  detach(draft, node);
  draft.set(parent.id, { children: siblings.toSpliced(at, 0, id) });
  draft.set(id, { parent: parent.id });

  for (const verify of wereWaiting) unlink(draft, verify, 'blocked_by', id);
  for (const verify of isLeaving ? waiting : []) link(draft, verify, 'blocked_by', id);
  refuseNewCycles(draft);
}

/** Removes the node, all beneath it and every link to them. Returns their ids. */
export function removeNode(draft: Draft, node: SpecNode, cascade = false, reason = ''): string[] {
  const { list, nodes } = draft;
  const gone = new Set(subtree(nodes, node).map(({ id }) => id));
  detach(draft, node);

  if (gone.size > 1 && !cascade) {
    const message = `${node.id} has ${counted(gone.size - 1, 'node')} beneath it.`;
    throw new FoundryError('CONFLICT', message, 'Move them first, or pass cascade: true to remove them too.');
  }

  for (const { id, stored } of list.filter(({ id }) => !gone.has(id))) {
    const links = linksOf(stored);
    for (const type of linkTypes.filter((type) => links[type].some((other) => gone.has(other)))) {
      setLinks(draft, id, () => ({ [type]: links[type].filter((other) => !gone.has(other)) }));
    }
  }

  for (const id of gone) draft.remove(id);
  addEntry(draft, {
    entry_type: 'deviation',
    title: `Removed: ${node.title}`,
    content: reason,
    task_id: node.id,
  });
  return [...gone];
}

import { isRecord } from '../../platform/schema.ts';
import { plainText } from '../../platform/text.ts';
import {
  type Fields,
  fieldsOf,
  type NodeType,
  rootId,
  type SpecDocument,
  type Status,
  statusFrom,
  textOf,
  textsOf,
  typeFrom,
} from './format.ts';

/** A node as Foundry reads it. A parent's status and counts come from its leaves, not from the file. */
export interface SpecNode {
  id: string;
  type: NodeType;
  title: string;
  status: Status;
  parent?: string;
  children: string[];
  blockedBy: readonly string[];
  metadata: Fields;
  total: number;
  completed: number;
  stored: Fields;
}

export interface Links {
  blocked_by: readonly string[];
  blocks: readonly string[];
  depends: readonly string[];
}

/** The fields that decide a node's place in the tree. */
export const shapeFields = ['type', 'parent', 'children'];

function hardLinks({ dependencies: links }: Fields): readonly string[] {
  if (!isRecord(links)) return textsOf(links);
  return links.hard ? [...textsOf(links.blocked_by), ...textsOf(links.hard)] : textsOf(links.blocked_by);
}

/** Early files name them `hard` and `soft`, and a bare list means hard ones. */
export function linksOf(stored: Fields): Links {
  const { blocks, depends, soft } = fieldsOf(stored.dependencies);
  return {
    blocks: textsOf(blocks),
    blocked_by: hardLinks(stored),
    depends: [...textsOf(depends), ...textsOf(soft)],
  };
}

export function isTaskType(type: NodeType): boolean {
  return type === 'task' || type === 'subtask' || type === 'verify';
}

export function idsOf(nodes: readonly SpecNode[]): string[] {
  return nodes.map(({ id }) => id);
}

export function purposeOf({ metadata }: SpecNode): string | undefined {
  return textOf(metadata.description) ?? textOf(metadata.purpose);
}

export function hasOwnChecks({ type, metadata }: SpecNode): boolean {
  return type === 'verify' || textsOf(metadata.checks).length > 0;
}

/** Whether somebody has to complete it. Any other parent completes with its last child. */
export function isWork(node: SpecNode): boolean {
  return node.children.length === 0 ? isTaskType(node.type) : hasOwnChecks(node);
}

function view(id: string, stored: Fields, parent: SpecNode | undefined): SpecNode {
  parent?.children.push(id);

  return {
    id,
    type: typeFrom(stored.type) ?? (id === rootId ? 'spec' : (typeFrom(id.split('-')[0]) ?? 'task')),
    title: typeof stored.title === 'string' && stored.title.trim() ? stored.title : id,
    status: statusFrom(stored.status) ?? 'blocked',
    parent: parent?.id,
    children: [],
    blockedBy: hardLinks(stored),
    metadata: fieldsOf(stored.metadata),
    total: 0,
    completed: 0,
    stored,
  };
}

function parentStatus(node: SpecNode, children: SpecNode[]): Status {
  const stored = statusFrom(node.stored.status);
  if (stored === 'blocked') return stored;

  if (children.every(({ status }) => status === 'completed')) {
    if (!hasOwnChecks(node)) return 'completed';
    return stored === 'in_progress' && !node.metadata.claimed_by ? 'pending' : (stored ?? 'pending');
  }
  return node.completed > 0 || children.some(({ status }) => status === 'in_progress')
    ? 'in_progress'
    : 'pending';
}

function count(node: SpecNode, nodes: Map<string, SpecNode>): void {
  if (node.children.length === 0) {
    node.total = isTaskType(node.type) ? 1 : 0;
    node.completed = node.status === 'completed' ? node.total : 0;
    return;
  }

  const children = node.children.map((id) => nodes.get(id) as SpecNode);
  for (const child of children) {
    node.total += child.total;
    node.completed += child.completed;
  }
  node.status = parentStatus(node, children);
}

/**
 * Every node once, in the plan's order, whatever state the file's tree is in. A `children` list decides;
 * a node that no list names goes last under its `parent`, or else under the root.
 */
export function readNodes({ hierarchy }: SpecDocument): Map<string, SpecNode> {
  const ids = Object.keys(hierarchy);
  const root = Object.hasOwn(hierarchy, rootId) ? rootId : ids.find((id) => hierarchy[id]?.type === 'spec');
  const nodes = new Map<string, SpecNode>();

  const descend = (first: string, under?: SpecNode): void => {
    const stack: [string, SpecNode | undefined][] = [[first, under]];

    for (let next = stack.pop(); next; next = stack.pop()) {
      const [id, parent] = next;
      if (nodes.has(id) || !Object.hasOwn(hierarchy, id)) continue;

      const node = view(id, hierarchy[id] as Fields, parent);
      nodes.set(id, node);
      for (const child of textsOf(node.stored.children).toReversed()) stack.push([child, node]);
    }
  };

  if (root) descend(root);
  const isWhole = nodes.size === ids.length;

  if (!isWhole) {
    const listed = new Set(ids.flatMap((id) => textsOf(hierarchy[id]?.children)));
    for (const id of [...ids.filter((id) => !listed.has(id)), ...ids]) {
      descend(id, nodes.get(plainText(hierarchy[id]?.parent)) ?? nodes.get(root ?? ''));
    }
  }

  const ordered = isWhole ? nodes : new Map(inPlanOrder(nodes).map((node) => [node.id, node]));
  for (const node of [...ordered.values()].reverse()) count(node, ordered);
  return ordered;
}

/** The ids, and those of all their ancestors. */
export function withAncestors(nodes: ReadonlyMap<string, SpecNode>, ids: Iterable<string>): Set<string> {
  const all = new Set(ids);
  for (const id of all) all.add(nodes.get(id)?.parent ?? id);
  return all;
}

/** What `readNodes` would give, when only `changed` differ from `old` and the tree has kept its shape. */
export function rereadNodes(
  { hierarchy }: SpecDocument,
  old: ReadonlyMap<string, SpecNode>,
  changed: Iterable<string>,
): Map<string, SpecNode> {
  const nodes = new Map(old);
  const stale = withAncestors(old, changed);

  for (const { id, parent, children } of [...old.values()].filter(({ id }) => stale.has(id)).reverse()) {
    const node = { ...view(id, hierarchy[id] as Fields, undefined), parent, children };
    nodes.set(id, node);
    count(node, nodes);
  }
  return nodes;
}

function inPlanOrder(nodes: Map<string, SpecNode>): SpecNode[] {
  const tops = [...nodes.values()].filter(({ parent }) => parent === undefined);
  return tops.flatMap((top) => subtree(nodes, top));
}

/** The node and all beneath it, in the plan's order. */
export function subtree(nodes: ReadonlyMap<string, SpecNode>, top: SpecNode): SpecNode[] {
  const found: SpecNode[] = [];
  const stack = [top];

  for (let node = stack.pop(); node; node = stack.pop()) {
    found.push(node);
    for (const id of node.children.toReversed()) stack.push(nodes.get(id) as SpecNode);
  }
  return found;
}

import { addTo } from '../../../platform/collections.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { suggest } from '../../../platform/nearest.ts';
import { quoted } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { type Fields, type NodeType, type Status, textsOf } from '../format.ts';
import { requireWithin } from '../limits.ts';
import { idSource, usedIds } from './ids.ts';
import { addLinks } from './links.ts';

/** A node that is yet to be added, with all beneath it. */
export interface PlannedNode {
  type: NodeType;
  title: string;
  /** What others of the same plan may call it, besides its title and its coming id. */
  key?: string;
  status?: Status;
  metadata?: Fields;
  dependsOn?: (string | PlannedNode)[];
  children?: PlannedNode[];
}

export function flattened(nodes: PlannedNode[]): PlannedNode[] {
  return nodes.flatMap((node) => (node.children ? [node, ...flattened(node.children)] : node));
}

export function storedForm(
  { type, title, status = 'pending', metadata = {} }: PlannedNode,
  parent: string | null,
): Fields {
  const dependencies = { blocks: [], blocked_by: [], depends: [] };
  return {
    type,
    title,
    status,
    parent,
    children: [],
    total_tasks: 0,
    completed_tasks: 0,
    metadata: type === 'verify' ? { verification_type: 'run-tests', ...metadata } : metadata,
    dependencies,
  };
}

function resolver(draft: Draft, ids: Map<PlannedNode, string>): (target: string | PlannedNode) => string {
  const index = (field: 'key' | 'title'): Map<string | undefined, string | null> => {
    const found = new Map<string | undefined, string | null>();
    for (const [node, id] of ids) found.set(node[field], found.has(node[field]) ? null : id);
    return found;
  };
  const [keys, titles] = [index('key'), index('title')];

  return (target) => {
    if (typeof target !== 'string') return ids.get(target) as string;

    const isId = Object.hasOwn(draft.document.hierarchy, target);
    const id = keys.has(target) ? keys.get(target) : isId ? target : titles.get(target);
    if (id) return id;

    const named = quoted(target);
    if (id === null)
      throw new FoundryError('VALIDATION_ERROR', `${named} names several tasks.`, 'Give each its own key.');

    const names = [...keys.keys(), ...Object.keys(draft.document.hierarchy)].flatMap((name) => name ?? []);
    const message = `The dependency ${named} is no key, id or title.`;
    throw new FoundryError('TASK_NOT_FOUND', message, suggest(target, names));
  };
}

/** Adds nodes under `parent`, at `position` or last, and links them. Returns the id of every one. */
export function plant(
  draft: Draft,
  parent: string,
  nodes: PlannedNode[],
  position?: number,
): Map<PlannedNode, string> {
  const coming = flattened(nodes);
  const links = coming.reduce((sum, { dependsOn = [] }) => sum + dependsOn.length, 0);
  requireWithin('The plan', draft.original.nodes.size + coming.length, 'nodes');
  requireWithin('The plan', links, 'dependencies');

  const nextId = idSource(usedIds(draft.document));
  const ids = new Map<PlannedNode, string>();
  // Another branch may give the same id to other work, and a merge tells the two apart by this.
  const stamp = draft.original.nodes.size > 0 ? { added_at: draft.now } : undefined;

  const add = (node: PlannedNode, under: string): string => {
    const id = nextId(node.type, under);
    ids.set(node, id);
    draft.set(id, storedForm(node, under), stamp);
    if (node.children) draft.set(id, { children: node.children.map((child) => add(child, id)) });
    return id;
  };

  const siblings = textsOf(draft.stored(parent).children);
  const added = nodes.map((node) => add(node, parent));
  const at = position ?? siblings.length;
  draft.set(parent, { children: [...siblings.slice(0, at), ...added, ...siblings.slice(at)] });

  const resolve = resolver(draft, ids);
  const waiting = new Map<string, string[]>();

  for (const [{ dependsOn = [] }, id] of ids) {
    const targets = dependsOn.map(resolve);
    addLinks(draft, id, 'blocked_by', targets);

    for (const target of targets) addTo(waiting, target, id);
  }
  for (const [target, dependants] of waiting) addLinks(draft, target, 'blocks', dependants);
  return ids;
}

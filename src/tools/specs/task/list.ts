import { verificationOf } from '../../../core/specs/evidence/checks.ts';
import { statuses, textOf } from '../../../core/specs/format.ts';
import { isTaskType, type SpecNode, subtree } from '../../../core/specs/nodes.ts';
import type { Spec } from '../../../core/specs/spec.ts';
import { isClaimed, isWaiting } from '../../../core/specs/work/next.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import {
  array,
  boolean,
  choice,
  integer,
  object,
  optional,
  string,
  unlisted,
} from '../../../platform/schema.ts';
import { clip } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';
import { renamed } from '../spellings.ts';

function isReady(spec: Spec, node: SpecNode): boolean {
  return isWaiting(node) && spec.readiness.isClear(node.id);
}

function has(spec: Spec, node: SpecNode, status: string): boolean {
  return status === 'ready'
    ? isReady(spec, node)
    : status === node.status || status === verificationOf(spec, node);
}

/** The depth of each node that lies no deeper than `most`. */
function downTo({ list }: Spec, most: number): Map<string, number> {
  const depths = new Map<string, number>();

  for (const { id, parent } of list) {
    const depth = parent === undefined ? 0 : (depths.get(parent) ?? most) + 1;
    if (depth <= most) depths.set(id, depth);
  }
  return depths;
}

export const list = operation({
  name: 'list',
  description: "List tasks in the plan's order: all, those under parent, or those with a status.",
  effect: 'read',
  input: object({
    spec_id,
    status: optional(choice([...statuses, 'ready', 'unverified', 'waived'])),
    parent: optional(string()),
    cursor: cursorArgument,
    limit: limitArgument,
    include_completed: unlisted(boolean()),
    max_depth: unlisted(integer('List phases and groups too, down to this depth', { minimum: 0 })),
  }),
  output: object({
    spec_id: string(),
    tasks: array(
      object({
        task_id: string(),
        title: string(),
        type: string(),
        status: string(),
        parent: optional(string()),
        ready: optional(boolean()),
        owner: optional(string()),
        blocker: optional(string()),
        verification: optional(string()),
      }),
    ),
    count: integer(),
    ...pageFields,
  }),
  given: withSpec,
  examples: [{}, { status: 'ready', parent: 'phase-1' }],
  adapt: (raw) => {
    const { status, ...rest } = renamed(raw, { status_filter: 'status', include_metadata: null });
    return status === 'all' ? rest : { ...rest, status };
  },
  run: ({ spec_id, status, parent, cursor, limit, include_completed = true, max_depth }, { use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const shallow = max_depth === undefined ? undefined : downTo(spec, max_depth);
    const isShown = ({ id, type, status }: SpecNode): boolean =>
      shallow?.has(id) ?? (isTaskType(type) || status === 'blocked');

    const nodes = (parent ? subtree(spec.nodes, spec.node(parent)).slice(1) : spec.list)
      .filter((node) => isShown(node) && (include_completed || node.status !== 'completed'))
      .filter((node) => !status || has(spec, node, status));

    const { items, ...page } = paginate(nodes, { cursor, limit }, (node) => ({
      task_id: node.id,
      title: clip(node.title, 120),
      type: node.type,
      status: node.status,
      parent: node.parent,
      ready: isReady(spec, node) || undefined,
      owner: isClaimed(node) ? textOf(node.metadata.claimed_by) : undefined,
      blocker:
        node.status === 'blocked' ? clip(textOf(node.metadata.blocker_description) ?? '', 200) : undefined,
      verification: verificationOf(spec, node),
    }));
    return { spec_id: spec.id, tasks: items, count: items.length, ...page };
  },
});

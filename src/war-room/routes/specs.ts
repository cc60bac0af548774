import { textOf } from '../../core/specs/format.ts';
import { isWork } from '../../core/specs/nodes.ts';
import type { Progress, Spec } from '../../core/specs/spec.ts';
import { SpecStore } from '../../core/specs/store.ts';
import { isClaimed, readyTasks } from '../../core/specs/work/next.ts';
import { calling, routesOf } from '../route.ts';

export interface NodeView {
  id: string;
  type: string;
  title: string;
  /** A spec's status, or `ready` for a pending task with nothing in its way. */
  status: string;
  is_work: boolean;
  parent?: string;
  blocked_by: readonly string[];
  completed: number;
  total: number;
  claim?: { owner?: string; since?: string };
}

export interface SpecView {
  spec_id: string;
  title: string;
  folder: string;
  mission?: string;
  progress: Progress;
  /** In the plan's order, parents before children. */
  nodes: NodeView[];
}

/** Fewer than the store keeps parsed, or each second's look would parse them all again. */
const specsPerPage = 15;

function viewOf(spec: Spec): SpecView {
  const ready = new Set(readyTasks(spec));

  const nodes = spec.list.map((node): NodeView => {
    const { id, type, title, parent, completed, total, metadata } = node;
    return {
      id,
      type,
      title,
      status: ready.has(node) ? 'ready' : node.status,
      is_work: isWork(node),
      parent,
      blocked_by: node.blockedBy,
      completed,
      total,
      claim: isClaimed(node)
        ? { owner: textOf(metadata.claimed_by), since: textOf(metadata.started_at) }
        : undefined,
    };
  });

  const { id, title, folder, mission, progress } = spec;
  return { spec_id: id, title, folder, mission, progress, nodes };
}

export const specRoutes = routesOf('specs', [
  {
    method: 'GET',
    path: 'specs',
    answer: calling('spec', ({ query }) => ({ limit: specsPerPage, ...query, action: 'list' })),
  },
  {
    method: 'GET',
    path: 'specs/{id}',
    answer: ({ use, part }) => ({ data: viewOf(use(SpecStore).open(part('id'))) }),
  },
  {
    method: 'GET',
    path: 'specs/{id}/tasks/{task}',
    answer: calling('task', ({ part }) => ({ action: 'info', spec_id: part('id'), task_id: part('task') })),
  },
  {
    method: 'GET',
    path: 'specs/{id}/journal',
    answer: calling('journal', ({ part, query }) => ({
      limit: 20,
      ...query,
      action: 'list',
      spec_id: part('id'),
    })),
  },
]);

import { FoundryError } from '../../../platform/errors.ts';
import type { Draft } from '../draft.ts';
import { dropJudgements } from '../evidence/evidence.ts';
import { listOf } from '../format.ts';
import { addEntry } from '../journal.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import { alreadyCompleted, release } from './claims.ts';
import { retriesOf } from './next.ts';

export const blockerTypes = ['dependency', 'technical', 'resource', 'decision'] as const;

export interface Blocker {
  reason: string;
  blocker_type?: (typeof blockerTypes)[number];
  ticket?: string;
}

export function block(
  draft: Draft,
  node: SpecNode,
  { reason, blocker_type = 'dependency', ticket }: Blocker,
): void {
  const { id, title, status } = node;
  if (status === 'completed') throw alreadyCompleted(node);

  draft.set(
    id,
    { status: 'blocked' },
    {
      claimed_by: undefined,
      blocked_at: draft.now,
      blocker_type,
      blocker_description: draft.mask(reason),
      blocker_ticket: ticket,
      blocked_by_external: blocker_type === 'resource' || blocker_type === 'dependency',
    },
  );
  addEntry(draft, { entry_type: 'blocker', title: `Task Blocked: ${title}`, content: reason, task_id: id });
}

/** Also gives a task that failed a fresh set of attempts. */
export function unblock(draft: Draft, node: SpecNode, resolution = 'Blocker resolved'): void {
  const { id, title, status, metadata } = node;
  if (status !== 'blocked' && status !== 'failed' && (status === 'completed' || retriesOf(node) === 0)) {
    const remediation = 'A task that waits for others becomes ready when they are completed.';
    throw new FoundryError('CONFLICT', `${id} is ${status}, not blocked.`, remediation);
  }

  const resolved = {
    blocked_at: metadata.blocked_at ?? metadata.failed_at,
    blocker_type: metadata.blocker_type,
    description: metadata.blocker_description ?? metadata.failure_reason,
    ticket: metadata.blocker_ticket,
    resolved_at: draft.now,
    resolution: draft.mask(resolution),
  };

  release(draft, id);
  draft.set(
    id,
    {},
    {
      blocked_at: undefined,
      blocker_type: undefined,
      blocker_description: undefined,
      blocker_ticket: undefined,
      blocked_by_external: undefined,
      retry_count: undefined,
      resolved_blockers: [...listOf(metadata.resolved_blockers), resolved],
    },
  );
  addEntry(draft, {
    entry_type: 'note',
    title: `Task Unblocked: ${title}`,
    content: resolution,
    task_id: id,
  });
}

/** An attempt that its agent gave up. */
export function fail(draft: Draft, node: SpecNode, reason: string): void {
  const { id, title } = node;
  const failure = {
    retry_count: retriesOf(node) + 1,
    failed_at: draft.now,
    failure_reason: draft.mask(reason),
  };

  draft.set(id, { status: 'failed' }, { claimed_by: undefined, ...failure });
  addEntry(draft, { entry_type: 'blocker', title: `Task Failed: ${title}`, content: reason, task_id: id });
}

/** Makes a task pending from any status. */
export function reopen(draft: Draft, node: SpecNode, reason = ''): void {
  const { id, title, status, children } = node;

  if (status === 'blocked' || status === 'failed') {
    unblock(draft, node, reason || undefined);
  } else if (children.length > 0 && !isWork(node)) {
    throw new FoundryError('CONFLICT', `The status of ${id} comes from its children.`, 'Reopen one of them.');
  } else if (status !== 'pending') {
    release(draft, id);
    if (status === 'completed') dropJudgements(draft, node);
    addEntry(draft, {
      entry_type: 'status_change',
      title: `Task Reopened: ${title}`,
      content: reason,
      task_id: id,
    });
  }
}

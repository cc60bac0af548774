import { FoundryError } from '../../../platform/errors.ts';
import { plainText } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { textOf } from '../format.ts';
import { isWork, type SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { isClaimed } from './next.ts';
import { describeClaim, requireClear } from './obstacles.ts';

const hourMs = 3_600_000;

export function alreadyCompleted({ id, metadata }: SpecNode): FoundryError {
  const when = textOf(metadata.completed_at);
  const message = `${id} was already completed${when ? ` at ${when}` : ''}.`;
  return new FoundryError(
    'CONFLICT',
    message,
    'Take the next task, or reopen it with update, status: pending.',
  );
}

export function requireStartable(spec: Spec, node: SpecNode): void {
  const { id, status, metadata } = node;
  if (status === 'completed') throw alreadyCompleted(node);

  if (isClaimed(node)) {
    const remediation = 'Take another task. If its owner is gone, reset-batch frees it.';
    const details = { owner: metadata.claimed_by, started_at: metadata.started_at };
    throw new FoundryError('CONFLICT', `${describeClaim(node)}.`, remediation, details);
  }

  requireClear(spec, id);
  if (!isWork(node)) throw new FoundryError('CONFLICT', `${id} has no tasks.`, 'Add one with task add.');
}

export function claim(draft: Draft, id: string, owner: string, note?: string): void {
  const noted = note === undefined ? {} : { status_note: draft.mask(note) };
  draft.set(id, { status: 'in_progress' }, { started_at: draft.now, claimed_by: owner, ...noted });
}

/** Back to pending, with no claim and nothing left of a completion but its evidence. */
export function release(draft: Draft, id: string): void {
  const cleared = {
    started_at: undefined,
    claimed_by: undefined,
    completed_at: undefined,
    verification: undefined,
  };
  draft.set(id, { status: 'pending' }, cleared);
}

/** Claims at least `hours` old, and those with no sound time. */
export function staleClaims(spec: Spec, now: number, hours = 1): SpecNode[] {
  const isFresh = ({ metadata }: SpecNode): boolean =>
    now - Date.parse(plainText(metadata.started_at)) < hours * hourMs;
  return spec.list.filter((node) => isClaimed(node) && isWork(node) && !isFresh(node));
}

import { type ApprovalRequest, type EventBody, isFinal, type Status } from './events.ts';
import type { MissionState } from './state.ts';

export function taskBecomes(task_id: string, status: Status, summary?: string): EventBody {
  return { type: 'task_status_change', task_id, status, summary };
}

export function taskAsks(request: ApprovalRequest): EventBody[] {
  return [{ type: 'approval_request', ...request }, taskBecomes(request.task_id, 'awaiting_approval')];
}

export function missionBecomes(status: Status, reason?: string): EventBody {
  return { type: 'mission_status_change', status, reason };
}

/** Ends a mission before its time, with every task that is still open. */
export function cutShort(
  { tasks }: MissionState,
  status: 'failed' | 'cancelled',
  reason: string,
): EventBody[] {
  const open = tasks.filter((task) => !isFinal(task.status));
  return [...open.map(({ id }) => taskBecomes(id, 'cancelled')), missionBecomes(status, reason)];
}

/** Accounts for what a dead coordinator left in flight. It may have spent money or changed files, so no replay. */
export function afterCrash({ tasks, ledger }: MissionState, cause: string): EventBody[] {
  const summary = `Its coordinator died while it was running. It was not run again. ${cause}`.trim();

  return [
    ...[...ledger.open.values()].map(
      ({ task_id, reservation }): EventBody => ({
        type: 'cost_settled',
        task_id,
        reservation,
        outcome: 'uncertain',
      }),
    ),
    ...tasks.filter(({ status }) => status === 'running').map(({ id }) => taskBecomes(id, 'failed', summary)),
  ];
}

import { existsSync } from 'node:fs';
import { FoundryError } from '../../platform/errors.ts';
import { isHeld } from '../../platform/lock.ts';
import { suggest } from '../../platform/nearest.ts';
import { withoutControls } from '../../platform/terminal.ts';
import { clip, paragraphs, quoted } from '../../platform/text.ts';
import type { Call } from '../call.ts';
import type { Project } from '../project.ts';
import { dollars } from './budget.ts';
import { type ApprovalRequest, type Decision, type EventBody, isFinal } from './events.ts';
import type { Mission } from './mission.ts';
import { intervene } from './recovery.ts';
import type { MissionState } from './state.ts';
import { distrust, startedHere } from './store.ts';
import { cutShort, missionBecomes, taskBecomes } from './transitions.ts';

export function openRequest({ id, tasks }: MissionState, taskId: string): ApprovalRequest {
  const task = tasks.find((each) => each.id === taskId);
  if (task?.status === 'awaiting_approval' && task.request) return task.request;

  const ids = tasks.map((each) => each.id);
  if (!task)
    throw new FoundryError('TASK_NOT_FOUND', `${id} has no task ${quoted(taskId)}.`, suggest(taskId, ids));

  const message = `${taskId} is ${task.status}, and waits for no decision.`;
  throw new FoundryError('CONFLICT', message, 'get_mission_status lists what does, under approvals.');
}

function questionFor(mission: Mission, { reason, spec }: ApprovalRequest): string {
  const { title, ceiling } = mission.state.charter;
  const question = paragraphs(
    `Approve ${mission.id}, "${title}"? It may spend up to ${dollars(ceiling)} in all.`,
    reason,
    spec && `${mission.artifacts}/SPEC.md:\n\n${clip(spec, 3_000)}`,
  );
  return withoutControls(question);
}

/** Puts an approval to the person; undefined when they cannot be reached. */
export function askPerson(
  mission: Mission,
  request: ApprovalRequest,
  call: Call,
): Promise<boolean | undefined> {
  return call.ask(questionFor(mission, request));
}

/** A model may pass on an approval, but the person has the last word where the client can reach them. */
export async function confirmApproval(
  project: Project,
  mission: Mission,
  request: ApprovalRequest,
  call: Call,
): Promise<void> {
  if (!project.settings.gate.ask || (await askPerson(mission, request, call)) !== false) return;

  const message = `The user did not approve ${request.task_id}, so it still waits.`;
  throw new FoundryError(
    'CONFIRMATION_DECLINED',
    message,
    'Do not retry. Ask the user whether to reject it.',
  );
}

async function requireOwn(project: Project, mission: Mission): Promise<void> {
  const doubt = await distrust(project, mission);
  if (doubt) throw doubt;
}

/** Answers `request`, as it was read. Meanwhile another process may have, and the task may ask for more. */
export async function decide(
  project: Project,
  mission: Mission,
  request: ApprovalRequest,
  decision: Decision,
): Promise<void> {
  const { task_id } = request;
  const consequences = (): EventBody[] => {
    const { state } = mission;
    const { reason } = openRequest(state, task_id);

    const decided: EventBody = { type: 'approval_decision', task_id, decision };
    if (decision === 'reject') return [decided, ...cutShort(state, 'cancelled', `${task_id} was rejected.`)];

    if (reason !== request.reason)
      throw new FoundryError(
        'CONFLICT',
        `${task_id} now asks for something else. ${reason}`,
        'Ask the user again.',
      );

    // In this order, a crash between two lines leaves the task asking, and never a mission that waits for nothing.
    const awake = state.status === 'awaiting_approval' ? [missionBecomes('running')] : [];
    return [decided, ...awake, taskBecomes(task_id, 'pending')];
  };

  await requireOwn(project, mission);
  await intervene(project, mission, consequences);
}

/** The coordinator, if there is one, sees this in the log and stops its tasks. An ended mission is only tidied up. */
export async function cancel(project: Project, mission: Mission): Promise<void> {
  if (isFinal(mission.state.status) && !existsSync(mission.codeFolder)) return;

  // Committing its log must not keep a mission that is spending money from being stopped.
  if (!isHeld(mission.ownerLock) || !startedHere(project.env, mission)) await requireOwn(project, mission);
  await intervene(project, mission, () => cutShort(mission.state, 'cancelled', 'It was cancelled.'));
}

import { clip } from '../../platform/text.ts';
import { Readiness } from '../specs/readiness.ts';
import type { ApprovalRequest, EventBody } from './events.ts';
import { changesCode } from './plan.ts';
import type { MissionState, Task } from './state.ts';
import { missionBecomes, taskAsks, taskBecomes } from './transitions.ts';

export interface Limits {
  parallel_tasks: number;
  /** No code may run without isolation, even with an approval. */
  isStrict: boolean;
  /** An agent CLI obeys the settings that it finds in the workspace, so none may start among unjudged edits. */
  editsAlone?: boolean;
}

function approvalFor(state: MissionState, task: Task): ApprovalRequest | undefined {
  const { spec, specApproved, sandbox, unsandboxedApproved, charter, checks } = state;
  const needsSpec = changesCode(task) && !specApproved;
  const needsTrust = changesCode(task) && sandbox?.mode === 'none' && !unsandboxedApproved;
  if (!needsSpec && !needsTrust && (!task.requires_approval || task.approved)) return undefined;

  const sentences = [
    needsSpec
      ? `Approving SPEC.md lets the mission write and run code on the branch ${charter.branch}.`
      : `Approving lets ${task.department} start "${task.title}".`,
    needsSpec &&
      checks.recipes.length > 0 &&
      `The recipes that must pass: ${clip(checks.recipes.join(', '), 300)}.`,
    needsTrust &&
      `No sandbox works here (${sandbox.detail}), so model-written code would run WITHOUT ISOLATION, with your files and network in reach.`,
  ];
  return {
    task_id: task.id,
    reason: sentences.filter(Boolean).join(' '),
    spec: needsSpec ? (spec ?? '') : undefined,
    unsandboxed: needsTrust || undefined,
  };
}

function beginning(state: MissionState, task: Task, { isStrict }: Limits): EventBody[] {
  if (changesCode(task) && isStrict && state.sandbox?.mode === 'none') {
    return [
      taskBecomes(task.id, 'failed', `The sandbox is strict, and none works here: ${state.sandbox.detail}`),
    ];
  }

  const request = approvalFor(state, task);
  return request ? taskAsks(request) : [taskBecomes(task.id, 'running')];
}

function cancellations({ tasks }: MissionState): EventBody[] {
  const lost = tasks
    .filter(({ status }) => status === 'failed' || status === 'cancelled')
    .map(({ id }) => id);

  return tasks.flatMap(({ id, status, dependencies }) => {
    const cause = status === 'pending' && dependencies.find((other) => lost.includes(other));
    return cause ? taskBecomes(id, 'cancelled', `It needs ${cause}, which was not completed.`) : [];
  });
}

function restingPoint({ tasks }: MissionState): EventBody {
  if (tasks.some(({ status }) => status === 'awaiting_approval')) return missionBecomes('awaiting_approval');

  const unfinished =
    tasks.find(({ status }) => status === 'failed') ?? tasks.find(({ status }) => status !== 'completed');
  if (!unfinished) return missionBecomes('completed');
  return missionBecomes('failed', `${unfinished.id}: ${unfinished.summary ?? 'it could not start.'}`);
}

export function isActive({ status }: MissionState): boolean {
  return status === 'pending' || status === 'running';
}

/** The next change to a mission; none while it can only wait for its running tasks. */
export function nextStep(state: MissionState, limits: Limits): EventBody[] {
  if (!isActive(state)) return [];
  if (state.status === 'pending') return [missionBecomes('running')];

  const cancelled = cancellations(state);
  if (cancelled.length > 0) return cancelled;

  const { tasks } = state;
  const running = tasks.filter(({ status }) => status === 'running');
  // There is one branch, so the tasks that change it take turns.
  const isBranchTaken = tasks.some(
    (task) => changesCode(task) && (task.status === 'running' || task.status === 'awaiting_approval'),
  );
  const mustWait = (task: Task): boolean =>
    (isBranchTaken && changesCode(task)) ||
    (limits.editsAlone === true && running.length > 0 && [task, ...running].some(changesCode));
  const next = new Readiness(tasks.map((task) => ({ ...task, blockedBy: task.dependencies })))
    .ready()
    .find((task) => !mustWait(task));

  if (next && running.length < limits.parallel_tasks) return beginning(state, next, limits);
  return running.length > 0 ? [] : [restingPoint(state)];
}

import { FoundryError } from '../../../platform/errors.ts';
import type { Call } from '../../call.ts';
import type { Project } from '../../project.ts';
import type { Draft } from '../draft.ts';
import { asRefusal } from '../evidence/prove.ts';
import { isWork } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { SpecStore } from '../store.ts';
import { fail } from './blockers.ts';
import { type Completed, type Completion, completeTasks } from './completion.ts';
import { retriesOf } from './next.ts';
import { Session } from './session.ts';

export interface Attempt {
  task_id: string;
  success: boolean;
  completion_note: string;
}

export type AttemptResult =
  | { status: 'completed'; verification: string }
  | { status: 'failed'; retry_count: number }
  | { status: 'skipped'; reason: string }
  | { status: 'error'; error: FoundryError };

/** A repeated call finds what it has recorded already, and must not count it again. */
function alreadyRecorded(spec: Spec, { task_id, success }: Attempt): AttemptResult | undefined {
  const status = spec.nodes.get(task_id)?.status;
  const isRecorded = status === 'completed' || (status === 'failed' && !success);
  return isRecorded ? { status: 'skipped', reason: `it is already ${status}` } : undefined;
}

function recordFailure(draft: Draft, { task_id, completion_note }: Attempt): AttemptResult {
  const node = draft.original.nodes.get(task_id);

  if (!node || !isWork(node) || node.status === 'blocked') {
    const code = node ? 'CONFLICT' : 'TASK_NOT_FOUND';
    return {
      status: 'error',
      error: new FoundryError(code, `${task_id} is no task that can be attempted.`, 'See task list.'),
    };
  }
  fail(draft, node, completion_note);
  return { status: 'failed', retry_count: retriesOf(node) + 1 };
}

type Outcomes = Map<string, Completed | FoundryError>;

/** Tries again those that were not ready in `spec`, for as long as others of the batch are completed. */
async function completeWaiting(
  project: Project,
  call: Call,
  spec: Spec,
  completions: Completion[],
  outcomes: Outcomes,
): Promise<Outcomes> {
  const waiting = completions.filter(
    ({ task_id }) => spec.nodes.has(task_id) && !spec.readiness.isClear(task_id),
  );
  const hasMoved = [...outcomes.values()].some((outcome) => !(outcome instanceof FoundryError));
  if (waiting.length === 0 || !hasMoved) return outcomes;

  // The caller's `confirm` was for the dangers that it was shown, which these were not among.
  const now = project.use(SpecStore).open(spec.id);
  const later = await completeTasks(project, call, now, waiting, {}).catch(
    (error: unknown): Outcomes => new Map(waiting.map(({ task_id }) => [task_id, asRefusal(error)])),
  );
  return new Map([...outcomes, ...(await completeWaiting(project, call, now, waiting, later))]);
}

/** Records how each attempt went. A success stands only if its checks pass. */
export async function completeBatch(
  project: Project,
  call: Call,
  spec: Spec,
  attempts: Attempt[],
  confirm?: boolean,
): Promise<Map<string, AttemptResult>> {
  const results = new Map<string, AttemptResult>();
  const twice = attempts.find(
    ({ task_id }, index) => attempts.findIndex((other) => other.task_id === task_id) < index,
  );
  if (twice)
    throw new FoundryError('VALIDATION_ERROR', `${twice.task_id} is given twice.`, 'Give each task once.');

  const completions = attempts
    .filter((attempt) => attempt.success && !alreadyRecorded(spec, attempt))
    .map(({ task_id, completion_note }) => ({ task_id, note: completion_note }));

  const alongside = (draft: Draft): void => {
    for (const attempt of attempts) {
      const result = attempt.success
        ? alreadyRecorded(spec, attempt)
        : (alreadyRecorded(draft.original, attempt) ?? recordFailure(draft, attempt));
      if (result) results.set(attempt.task_id, result);
    }
  };

  const first = await completeTasks(project, call, spec, completions, { confirm, alongside });

  for (const [id, outcome] of await completeWaiting(project, call, spec, completions, first)) {
    const isRefused = outcome instanceof FoundryError;
    results.set(
      id,
      isRefused
        ? { status: 'error', error: outcome }
        : { status: 'completed', verification: outcome.verification },
    );
  }
  for (const { status } of results.values()) if (status === 'failed') project.use(Session).countFailure();
  return results;
}

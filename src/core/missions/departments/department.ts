import type { Assignment } from '../assignment.ts';
import type { ApprovalRequest } from '../events.ts';

export interface Department {
  id: string;
  /** What it does. The chief of staff plans by this, and its own model is told it. */
  description: string;
  /** Returns a summary of the result. Throwing fails the task. */
  run(work: Assignment): Promise<string>;
}

/** Thrown by a department, it puts its task back at the gate. Once approved, the task is run from its start. */
export class ApprovalNeeded extends Error {
  constructor(readonly request: Omit<ApprovalRequest, 'task_id'>) {
    super(request.reason);
  }
}

import type { Assignment } from '../assignment.ts';

export interface Department {
  id: string;
  /** What it does. The chief of staff plans by this, and its own model is told it. */
  description: string;
  /** Returns a summary of the result. Throwing fails the task. */
  run(work: Assignment): Promise<string>;
}

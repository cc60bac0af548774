import { type JobReport, reportOrThrow } from '../../core/jobs/report.ts';
import { endStatuses, type JobRecord } from '../../core/jobs/store.ts';
import type { Project } from '../../core/project.ts';
import { longestTimeout } from '../../core/recipes/settings.ts';
import { FoundryError } from '../../platform/errors.ts';
import {
  boolean,
  choice,
  type Infer,
  integer,
  number,
  object,
  optional,
  string,
} from '../../platform/schema.ts';

export const confirmArgument = optional(boolean('true once the user agrees to gated work'));

export const timeoutArgument = optional(number('Seconds', { minimum: 0.01, maximum: longestTimeout }));

export const testCounts = object({
  passed: integer(),
  failed: integer(),
  skipped: integer(),
  packages_passed: optional(integer()),
});

export const jobFields = {
  status: choice([...endStatuses, 'running', 'completed', 'needs_confirmation']),
  command: string(),
  job_id: optional(string()),
  exit_code: optional(integer()),
  problem: optional(string()),
  duration_ms: optional(integer()),
  cause: optional(string()),
  tests: optional(testCounts),
  output: optional(string()),
  changes: optional(string()),
  reason: optional(string()),
  next: optional(string()),
};

export const jobReply = object(jobFields);

/**
 * The answer of a tool that runs a recipe. A stop at the gate is an answer too, not a failure.
 * `howToConfirm` is for tools that have no `confirm` of their own.
 */
export async function answerFor(
  project: Project,
  running: Promise<JobRecord>,
  howToConfirm = 'call again with confirm: true',
): Promise<JobReport | Infer<typeof jobReply>> {
  try {
    return reportOrThrow(project, await running);
  } catch (error) {
    if (!(error instanceof FoundryError) || error.code !== 'NEEDS_CONFIRMATION') throw error;

    const { command, reason } = error.details;
    const next = `Nothing was run. If the user wants this, ${howToConfirm}.`;
    return { status: 'needs_confirmation', command: String(command), reason: String(reason), next };
  }
}

export const throughRunRecipe = 'call run_recipe with that recipe and confirm: true';

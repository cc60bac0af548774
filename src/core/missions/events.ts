import type { TestCounts } from '../diagnostics/digest.ts';
import type { Cost, Usage } from '../llm/exchange.ts';
import type { Checks, PlannedTask } from './plan.ts';

/* A mission's log, as it is stored. Kinds and fields may be added, but never changed. Money is in nanodollars. */

export const schemaVersion = 1;

const finalStatuses = ['completed', 'failed', 'cancelled'] as const;

/** Of a mission, and of a task. */
export const statuses = ['pending', 'running', 'awaiting_approval', ...finalStatuses] as const;
export const decisions = ['approve', 'reject'] as const;

export type Status = (typeof statuses)[number];
export type Decision = (typeof decisions)[number];

export function isFinal(status: Status): boolean {
  return (finalStatuses as readonly Status[]).includes(status);
}

/** What a mission was asked to do, and within what limits. */
export interface Charter {
  title: string;
  goal: string;
  blueprint_id?: string;
  /** Background for every department, such as a blueprint's deliverables or the text of a spec. */
  briefing?: string;
  /** The spec whose progress the branch records. */
  spec_id?: string;
  /** The only addresses that research may fetch. */
  urls: string[];
  /** Each as `ID:MODEL`, in the order tried. */
  providers: string[];
  /** The model's answers and the research source are fixtures. */
  is_demo: boolean;
  ceiling: number;
  branch: string;
  /** The commit of the user's repository that the branch starts from. A new product has none. */
  base?: string;
  /** The folder outside the project that holds the mission's code. Without one, its own folder does. */
  store?: string;
}

export interface ApprovalRequest {
  task_id: string;
  /** What approving allows, for the person. */
  reason: string;
  /** The text of SPEC.md, when this approval covers it. */
  spec?: string;
  /** Approving lets model-written code run with no isolation. */
  unsandboxed?: true;
  /** Approving accepts the checks as they are in this commit, in place of the user's own. */
  checks_commit?: string;
}

export interface CheckResult {
  /** A command or an address. */
  name: string;
  /** `page` was loaded in a browser; `static_page` was only fetched and read. */
  kind: 'recipe' | 'endpoint' | 'page' | 'static_page';
  passed: boolean;
  /** Of a failure, its digest. */
  summary: string;
  tests?: TestCounts;
}

export interface Artifact {
  /** Relative to the mission's artifacts folder. */
  path: string;
  artifact_type: 'spec' | 'state' | 'research' | 'report' | 'draft' | 'screenshot' | 'document';
  preview: string;
}

export interface Diff {
  message: string;
  files: string[];
  /** In unified format, cut short when it is very long. */
  diff: string;
  commit?: string;
  /** Why the patch was thrown away. */
  rejected?: string;
}

export interface Isolation {
  /** As measured; `none` when no isolation works. */
  mode: string;
  detail: string;
}

export type RepairStage = 'bug_detected' | 'patching' | 'patch_rejected' | 'verified' | 'gave_up';

/** What a task records as it works. A `round` of 0 is before any repair. */
export type TaskEvent =
  | { type: 'agent_thought'; text: string }
  | { type: 'memory_note'; text: string }
  | ({ type: 'artifact' } & Artifact)
  | ({ type: 'code_diff' } & Diff)
  | ({ type: 'check_result'; round: number } & CheckResult)
  | { type: 'browser_frame'; round: number; url: string; path: string }
  | { type: 'repair_stage'; round: number; stage: RepairStage; text: string }
  | { type: 'spec_written'; text: string }
  | { type: 'cost_reserved'; reservation: string; provider: string; model?: string; amount: Cost }
  | {
      type: 'cost_settled';
      reservation: string;
      /** `uncertain` keeps the reservation. */
      outcome: 'succeeded' | 'rejected' | 'uncertain';
      amount?: Cost;
      usage?: Usage;
    };

export type EventBody =
  | ({ type: 'mission_created' } & Charter)
  | { type: 'mission_status_change'; status: Status; reason?: string }
  | { type: 'tasks_planned'; tasks: PlannedTask[]; checks?: Checks }
  | { type: 'coordinator_started'; process: string }
  | { type: 'workspace_ready'; git_folder: string }
  | ({ type: 'sandbox_measured' } & Isolation)
  | { type: 'task_status_change'; task_id: string; status: Status; summary?: string }
  | ({ type: 'approval_request' } & ApprovalRequest)
  | { type: 'approval_decision'; task_id: string; decision: Decision }
  | (TaskEvent & { task_id: string });

export type MissionEvent = EventBody & {
  schema_version: number;
  mission_id: string;
  /** From 1, with no gaps. */
  sequence: number;
  timestamp: string;
};

export type EventOf<Type extends MissionEvent['type']> = Extract<MissionEvent, { type: Type }>;

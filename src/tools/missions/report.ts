import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { isFinal, statuses } from '../../core/missions/events.ts';
import type { Mission } from '../../core/missions/mission.ts';
import type { MissionState } from '../../core/missions/state.ts';
import type { Project } from '../../core/project.ts';
import {
  array,
  boolean,
  choice,
  type Infer,
  integer,
  number,
  object,
  optional,
  string,
} from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';

const mostArtifacts = 60;

const summaryFields = {
  mission_id: string(),
  title: string(),
  status: choice(statuses),
  total_cost_usd: number(),
  created_at: string(),
};

export const missionSummary = object(summaryFields);

export const missionReport = object({
  ...summaryFields,
  reason: optional(string('Why it failed or was cancelled')),
  fixtures: optional(string('What in the demo is not real')),
  tasks: array(
    object({
      id: string(),
      department: string(),
      status: choice(statuses),
      title: string(),
      dependencies: array(string()),
      summary: optional(string()),
    }),
  ),
  approvals: array(object({ task_id: string(), reason: string() }), 'What waits for a decision'),
  repair_rounds: integer(),
  reserved_cost_usd: number('Held for calls in flight, and for those that may have been charged'),
  max_cost_usd: number(),
  unmetered_calls: optional(integer('Calls to an agent CLI whose cost is in no total')),
  sandbox: optional(string('As measured')),
  branch: string(),
  new_repository: optional(boolean('The branch is in the workspace, and not in the project')),
  workspace: optional(string('Absent once it has been removed')),
  artifacts_folder: string(),
  artifacts: array(string(), `The first ${mostArtifacts}`),
});

export const started = object({ mission_id: string(), status: choice(statuses) });

export function summaryOf({
  id,
  charter,
  status,
  ledger,
  createdAt,
}: MissionState): Infer<typeof missionSummary> {
  return {
    mission_id: id,
    title: charter.title,
    status,
    total_cost_usd: ledger.spent / 1e9,
    created_at: createdAt,
  };
}

export function reportOf(project: Project, mission: Mission): Infer<typeof missionReport> {
  const { state } = mission;
  const { charter, ledger, tasks } = state;
  const waiting = isFinal(state.status) ? [] : tasks.filter(({ status }) => status === 'awaiting_approval');

  return {
    ...summaryOf(state),
    reason: state.reason && clip(state.reason, 2_100),
    fixtures: charter.is_demo ? "The model's answers and the research source are fixtures." : undefined,
    tasks: tasks.map(({ id, department, status, title, dependencies, summary }) => ({
      id,
      department,
      status,
      title: clip(title, 200),
      dependencies,
      summary: summary && clip(summary, 240),
    })),
    approvals: waiting.map(({ id, request }) => ({ task_id: id, reason: request?.reason ?? '' })),
    repair_rounds: state.repairRounds,
    reserved_cost_usd: ledger.reserved / 1e9,
    max_cost_usd: charter.ceiling / 1e9,
    unmetered_calls: ledger.unmeteredCalls || undefined,
    sandbox: state.sandbox?.mode,
    branch: charter.branch,
    new_repository: charter.base === undefined || undefined,
    workspace: isFinal(state.status) && !existsSync(mission.workspace) ? undefined : mission.workspace,
    artifacts_folder: relative(project.root, mission.artifacts),
    artifacts: [...state.artifacts.keys()].slice(0, mostArtifacts),
  };
}

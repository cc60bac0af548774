import type { ApprovalRequest, Artifact, Charter, Isolation, MissionEvent, Status } from './events.ts';
import { Ledger } from './ledger.ts';
import type { Checks, PlannedTask } from './plan.ts';

export interface Task extends PlannedTask {
  status: Status;
  /** What it achieved, or why it did not. */
  summary?: string;
  /** Its latest request for approval. */
  request?: ApprovalRequest;
  approved?: true;
}

/** All that is known of a mission: the fold of its events. It imports nothing of Node, so a page can use it. */
export interface MissionState {
  id: string;
  charter: Charter;
  status: Status;
  reason?: string;
  createdAt: string;
  updatedAt: string;
  sequence: number;
  /** The coordinators that were started since anything else happened. */
  starting: string[];
  tasks: Task[];
  checks: Checks;
  spec?: string;
  specApproved: boolean;
  unsandboxedApproved: boolean;
  /** The last commit whose checks the user wrote or approved. A new product has none. */
  checksCommit?: string;
  sandbox?: Isolation;
  gitFolder?: string;
  repairRounds: number;
  artifacts: Map<string, Artifact>;
  notes: { task_id: string; text: string }[];
  ledger: Ledger;
}

/** The state after `event`. It changes `state` in place, and passes over kinds that it does not know. */
export function fold(state: MissionState | undefined, event: MissionEvent): MissionState | undefined {
  if (event.type === 'mission_created') {
    const { type, schema_version, mission_id, sequence, timestamp, ...charter } = event;
    return {
      id: mission_id,
      charter,
      status: 'pending',
      createdAt: timestamp,
      updatedAt: timestamp,
      sequence,
      starting: [],
      tasks: [],
      checks: { recipes: [] },
      specApproved: false,
      unsandboxedApproved: false,
      checksCommit: charter.base,
      repairRounds: 0,
      artifacts: new Map(),
      notes: [],
      ledger: new Ledger(),
    };
  }
  if (!state) return undefined;

  state.sequence = event.sequence;
  state.updatedAt = event.timestamp;
  state.starting = event.type === 'coordinator_started' ? [...state.starting, event.process] : [];
  applyToMission(state, event);

  const task = 'task_id' in event && state.tasks.find(({ id }) => id === event.task_id);
  if (task) applyToTask(state, task, event);
  return state;
}

function applyToMission(state: MissionState, event: MissionEvent): void {
  switch (event.type) {
    case 'mission_status_change':
      state.status = event.status;
      state.reason = event.reason;
      break;
    case 'tasks_planned':
      state.tasks.push(...event.tasks.map((task): Task => ({ ...task, status: 'pending' })));
      state.checks = event.checks ?? state.checks;
      break;
    case 'workspace_ready':
      state.gitFolder = event.git_folder;
      break;
    case 'sandbox_measured':
      state.sandbox = { mode: event.mode, detail: event.detail };
      break;
    case 'spec_written':
      state.spec = event.text;
      break;
    case 'memory_note':
      state.notes.push({ task_id: event.task_id, text: event.text });
      break;
    case 'artifact':
      state.artifacts.set(event.path, event);
      break;
    case 'repair_stage':
      if (event.stage === 'patching') state.repairRounds++;
      break;
    case 'cost_reserved':
      state.ledger.reserve(event);
      break;
    case 'cost_settled':
      state.ledger.settle(event);
      break;
  }
}

function applyToTask(state: MissionState, task: Task, event: MissionEvent): void {
  if (event.type === 'task_status_change') {
    task.status = event.status;
    task.summary = event.summary;
  } else if (event.type === 'approval_request') {
    task.request = event;
  } else if (event.type === 'approval_decision' && event.decision === 'approve') {
    task.approved = true;
    state.specApproved ||= task.request?.spec !== undefined;
    state.unsandboxedApproved ||= task.request?.unsandboxed === true;
    state.checksCommit = task.request?.checks_commit ?? state.checksCommit;
  }
}

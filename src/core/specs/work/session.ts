import { randomUUID } from 'node:crypto';
import { FoundryError } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';

const advice = {
  context: 'The context is nearly full. Journal what you know and hand over to a fresh session.',
  error: 'Several attempts in a row have failed. Tell the user what is going wrong.',
  limit: 'The limit of tasks for one run is reached. Report to the user.',
  blocked: 'No task is ready. Tell the user what is in the way.',
  user: 'Autonomous mode was turned off. Ask the user before each task.',
};

export type PauseReason = keyof typeof advice;

export interface AutonomousState {
  enabled: boolean;
  paused: boolean;
  pause_reason: PauseReason | null;
  advice?: string;
  tasks_completed: number;
  started_at: string;
}

interface Run {
  enabled: boolean;
  startedAt: number;
  completed: number;
  failures: number;
  mostTasks?: number;
  /** Lasts until the mode is turned on again. */
  pause?: PauseReason;
  /** Lasts only until a task is ready. */
  isBlocked?: boolean;
}

/** One agent's session: its name on claims, and its autonomous mode. It ends with the server. */
export class Session {
  readonly id = `agent-${randomUUID().slice(0, 8)}`;
  private run?: Run;

  constructor(private readonly project: Project) {}

  /** Undefined until the mode has been turned on. */
  get autonomous(): AutonomousState | undefined {
    if (!this.run) return undefined;

    const { enabled, pause, isBlocked, completed, startedAt } = this.run;
    const reason = pause ?? (isBlocked ? 'blocked' : undefined);
    return {
      enabled,
      paused: reason !== undefined,
      pause_reason: reason ?? null,
      advice: reason && advice[reason],
      tasks_completed: completed,
      started_at: new Date(startedAt).toISOString(),
    };
  }

  /** Whether new work is withheld. Work in hand can always be finished. */
  get isHalted(): boolean {
    return this.run?.enabled === true && this.run.pause !== undefined;
  }

  enable(mostTasks?: number): void {
    this.run = { enabled: true, startedAt: this.project.now(), completed: 0, failures: 0, mostTasks };
  }

  disable(): void {
    if (this.run) this.run = { ...this.run, enabled: false, pause: 'user' };
  }

  refuseIfHalted(): void {
    const { pause_reason, advice } = this.autonomous ?? {};
    if (!this.isHalted) return;

    const message = `Autonomous mode is paused (${pause_reason}), so no task was started.`;
    const remediation = `${advice} When the user says so, session-config with auto_mode: true resumes.`;
    throw new FoundryError('AUTONOMOUS_PAUSED', message, remediation, { pause_reason });
  }

  noteContext(percentage: number | undefined): void {
    if (percentage !== undefined && percentage >= this.limits.max_context) this.pause('context');
  }

  noteBlocked(isBlocked: boolean): void {
    if (this.run) this.run.isBlocked = isBlocked;
  }

  countCompletion(): void {
    if (!this.run?.enabled) return;

    this.run.failures = 0;
    if (++this.run.completed >= (this.run.mostTasks ?? this.limits.max_tasks)) this.pause('limit');
  }

  countFailure(): void {
    if (this.run && ++this.run.failures >= this.limits.max_errors) this.pause('error');
  }

  private get limits(): Project['settings']['autonomous'] {
    return this.project.settings.autonomous;
  }

  private pause(reason: PauseReason): void {
    if (this.run) this.run.pause ??= reason;
  }
}

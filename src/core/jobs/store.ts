import { openSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError, systemCode } from '../../platform/errors.ts';
import { ifPresent } from '../../platform/files.ts';
import { isDead } from '../../platform/heartbeat.ts';
import { readState, writeState } from '../../platform/local-state.ts';
import { quoted } from '../../platform/text.ts';
import type { Digest } from '../diagnostics/digest.ts';
import type { Project } from '../project.ts';

export const endStatuses = ['passed', 'failed', 'timeout', 'cancelled', 'interrupted'] as const;

/** How a job's work ended. */
export interface JobEnd {
  status: (typeof endStatuses)[number];
  exit_code?: number;
  /** Why it did not pass, when an exit code does not say. */
  problem?: string;
  /** Fields that the job's reply gains. Those under `meta` go to its envelope. */
  result?: Record<string, unknown>;
  /** What its output came to. Every recipe's job has one once it has ended; a run of all gates has its first failure's. */
  digest?: Digest;
  /** What memory says of an earlier failure like this one. */
  remembered?: string;
}

export interface JobRecord extends Omit<JobEnd, 'status'> {
  job_id: string;
  status: JobEnd['status'] | 'running';
  command: string;
  recipe?: string;
  /** The process that runs the job. */
  owner: string;
  started_at: number;
  duration_ms?: number;
  /** Why the log lacks some of the output. */
  log_problem?: string;
}

const jobFile = /^job-(\d+)\.log$/;

/** Jobs on disk, where every server of the project can see them: a record, a log and a request to cancel. */
export class JobStore {
  constructor(private readonly project: Project) {}

  path(id: string, kind: 'json' | 'log' | 'cancel'): string {
    if (!/^job-\d{1,15}$/.test(id)) throw unknownJob(id);
    return this.project.localPath('jobs', `${id}.${kind}`);
  }

  /** Newest first. */
  list(): JobRecord[] {
    return this.ids().flatMap((id) => this.find(id) ?? []);
  }

  /** The newest job that `isWanted`. Older records are not read. */
  latest(isWanted: (record: JobRecord) => boolean): JobRecord | undefined {
    for (const id of this.ids()) {
      const record = this.find(id);
      if (record && isWanted(record)) return record;
    }
    return undefined;
  }

  /** Takes the next id by creating its log, which only one process can do. */
  create(): { id: string; descriptor: number } {
    const folder = this.project.localFolder('jobs');

    for (let number = (this.numbers()[0] ?? 0) + 1; ; number++) {
      try {
        return { id: `job-${number}`, descriptor: openSync(join(folder, `job-${number}.log`), 'wx', 0o600) };
      } catch (error) {
        if (systemCode(error) !== 'EEXIST') throw error;
      }
    }
  }

  save(record: JobRecord): void {
    writeState(this.path(record.job_id, 'json'), record);
  }

  find(id: string): JobRecord | undefined {
    const record = this.parse(id);
    if (record?.status !== 'running' || !isDead(record.owner, this.path(id, 'json'))) return record;

    // The owner may have saved the end just before it exited.
    const last = this.parse(id);
    if (last?.status !== 'running') return last;
    return { ...last, status: 'interrupted', problem: 'the server that ran it was killed' };
  }

  /** Removes the oldest finished jobs beyond the limits. The newest few stay, however large. */
  prune(): void {
    const { keep, keep_megabytes } = this.project.settings.jobs;
    const folder = this.project.localFolder('jobs');
    let room = keep_megabytes * 1024 * 1024;

    for (const [index, id] of this.ids().entries()) {
      room -= statSync(join(folder, `${id}.log`), { throwIfNoEntry: false })?.size ?? 0;
      if (index < keep && (room >= 0 || index < 3)) continue;
      if (this.find(id)?.status === 'running') continue;

      for (const kind of ['json', 'cancel', 'log']) rmSync(join(folder, `${id}.${kind}`), { force: true });
    }
  }

  private ids(): string[] {
    return this.numbers().map((number) => `job-${number}`);
  }

  private numbers(): number[] {
    const names = ifPresent(() => readdirSync(this.project.localPath('jobs'))) ?? [];
    return names
      .flatMap((name) => name.match(jobFile)?.[1] ?? [])
      .map(Number)
      .sort((a, b) => b - a);
  }

  private parse(id: string): JobRecord | undefined {
    return readState<JobRecord>(this.path(id, 'json'));
  }
}

/** Work that gives its own status overrules `passed`, which would read as the verdict of a review. */
export function shownStatus({ status, result }: JobRecord): string {
  return String(result?.status ?? status);
}

export function unknownJob(id: string): FoundryError {
  return new FoundryError(
    'NOT_FOUND',
    `There is no job ${quoted(id)}.`,
    'job(action="list") shows the recent jobs.',
  );
}

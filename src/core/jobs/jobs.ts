import { existsSync, writeFileSync } from 'node:fs';
import { FoundryError, toFoundryError } from '../../platform/errors.ts';
import { startHeartbeat } from '../../platform/heartbeat.ts';
import { processIdentity } from '../../platform/process-table.ts';
import { maskText } from '../../platform/secrets.ts';
import { clip } from '../../platform/text.ts';
import type { Call } from '../call.ts';
import type { Project } from '../project.ts';
import { knownSecrets } from '../secrets.ts';
import { logTail } from './log-reader.ts';
import { LogWriter } from './log-writer.ts';
import { type JobEnd, type JobRecord, JobStore, unknownJob } from './store.ts';

export interface JobDescription {
  /** What the job does, as a command line or a few words. */
  command: string;
  recipe?: string;
  /** In seconds. */
  timeout?: number;
  /** To be masked, besides those in the environment. */
  secrets?: string[];
}

/** A job's work. It must end soon after `signal` aborts; the job's status then says why it did. */
export type Work = (log: LogWriter, signal: AbortSignal, job: Readonly<JobRecord>) => Promise<JobEnd>;

interface OwnJob {
  record: JobRecord;
  controller: AbortController;
  ended: Promise<void>;
}

const mostRunning = 64;
const pollMs = 50;
const progressMs = 1_000;
const cancelWithinMs = 10_000;
const cancelled: JobEnd = { status: 'cancelled', problem: 'it was cancelled' };

/** Long work that outlives a call. Any server of the project can list, follow and cancel any job. */
export class Jobs {
  readonly store: JobStore;
  private readonly own = new Map<string, OwnJob>();
  private readonly endings = new Map<string, Promise<unknown>>();

  constructor(private readonly project: Project) {
    this.store = project.use(JobStore);
  }

  /** Starts `work` and returns the job's id. */
  start({ command, recipe, timeout, secrets = [] }: JobDescription, work: Work): string {
    this.refuseIfFull();

    const hidden = [...secrets, ...knownSecrets(this.project)];
    const { id, descriptor } = this.store.create();
    const log = new LogWriter(descriptor, hidden);
    const record: JobRecord = {
      job_id: id,
      status: 'running',
      command: clip(maskText(command, hidden), 1_000),
      recipe,
      owner: processIdentity(),
      started_at: this.project.now(),
    };

    try {
      this.store.save(record);
    } catch (error) {
      log.close();
      throw error;
    }

    const controller = new AbortController();
    const ended = this.run(record, controller, timeout, log, work);
    this.own.set(id, { record, controller, ended });
    this.expectEnd(id, ended);
    return id;
  }

  /** Lets those who wait for a job hear of its end at once, and not at their next poll. */
  expectEnd(id: string, ended: Promise<unknown>): void {
    this.endings.set(id, ended);
    void ended.then(() => this.endings.delete(id));
  }

  get(id: string): JobRecord {
    const record = this.own.get(id)?.record ?? this.store.find(id);
    if (!record) throw unknownJob(id);
    return record;
  }

  /** Waits for a job to end, for as long as the call can wait, and returns it as it then is. */
  async wait(id: string, call: Call, seconds?: number): Promise<JobRecord> {
    const patience = call.waitsToEnd ? Infinity : this.project.settings.jobs.answer_within;
    const deadline = call.startedAt + Math.min(patience, seconds ?? Infinity) * 1_000;
    const pause = pauser(this.endings.get(id));
    let reportedAt = performance.now();

    for (;;) {
      const record = this.get(id);
      const now = performance.now();
      const isLeftBehind = this.project.closing && !this.own.has(id);
      if (record.status !== 'running' || now >= deadline || isLeftBehind) return record;
      call.signal.throwIfAborted();

      if (now - reportedAt >= progressMs) {
        reportedAt = now;
        call.progress(logTail(this.store.path(id, 'log'), 200).text.split('\n').at(-1) || record.command);
      }
      await pause();
    }
  }

  /** Like `wait`, for the call that started the job: cancelling that call stops the job. */
  async attend(id: string, call: Call): Promise<JobRecord> {
    try {
      return await this.wait(id, call);
    } finally {
      if (call.signal.aborted) await this.cancel(id);
    }
  }

  /** Stops a job and everything that it started. One that has ended is returned as it is. */
  async cancel(id: string): Promise<JobRecord> {
    const own = this.own.get(id);
    if (own) own.controller.abort(cancelled);
    else if (this.get(id).status === 'running') writeFileSync(this.store.path(id, 'cancel'), '');

    const deadline = performance.now() + cancelWithinMs;
    const pause = pauser(this.endings.get(id));
    while (this.get(id).status === 'running' && performance.now() < deadline) await pause();
    return this.get(id);
  }

  async close(): Promise<void> {
    const jobs = [...this.own.values()];
    for (const { controller } of jobs)
      controller.abort({ status: 'cancelled', problem: 'the server stopped' });
    await Promise.all(jobs.map(({ ended }) => ended));
  }

  private refuseIfFull(): void {
    if (this.project.closing)
      throw new FoundryError('CANCELLED', 'The server is stopping.', 'Connect again.');
    if ([...this.own.values()].filter(({ record }) => record.status === 'running').length < mostRunning)
      return;

    const message = `${mostRunning} jobs are running, which is the limit.`;
    throw new FoundryError('LIMIT_EXCEEDED', message, 'Wait for one, or cancel one, with the job tool.');
  }

  private async run(
    record: JobRecord,
    controller: AbortController,
    timeout: number | undefined,
    log: LogWriter,
    work: Work,
  ): Promise<void> {
    const { job_id: id } = record;
    const { signal } = controller;
    const began = performance.now();
    const cancelRequest = this.store.path(id, 'cancel');

    const stopHeartbeat = startHeartbeat(this.store.path(id, 'json'));
    const watch = setInterval(() => existsSync(cancelRequest) && controller.abort(cancelled), pollMs * 2);
    const timedOut: JobEnd = { status: 'timeout', problem: `it ran past ${timeout} s` };
    const limit = timeout && setTimeout(() => controller.abort(timedOut), timeout * 1_000);

    const ending = work(log, signal, record).catch(
      (error: unknown): JobEnd => ({ status: 'failed', problem: toFoundryError(error).prose }),
    );
    // Done while the work runs, so that it costs the caller nothing.
    reportFailure(() => this.store.prune());
    const end = await ending;

    stopHeartbeat();
    clearInterval(watch);
    clearTimeout(limit);
    log.close();

    const duration_ms = Math.round(performance.now() - began);
    const endedByItself = end.status === 'passed' || end.exit_code !== undefined;
    Object.assign(record, end, endedByItself ? {} : signal.reason, { duration_ms, log_problem: log.problem });

    // A record that cannot be saved stays in memory, where this server still finds it.
    reportFailure(() => {
      this.store.save(record);
      this.own.delete(id);
    });
  }
}

function reportFailure(chore: () => void): void {
  try {
    chore();
  } catch (error) {
    console.error(toFoundryError(error).prose);
  }
}

/** Returns a function that pauses between two polls, and is cut short when `event` resolves. */
function pauser(event: Promise<unknown> | undefined): () => Promise<void> {
  let wake = (): void => {};
  void event?.then(() => wake());

  return () =>
    new Promise((resolve) => {
      wake = resolve;
      setTimeout(resolve, pollMs);
    });
}

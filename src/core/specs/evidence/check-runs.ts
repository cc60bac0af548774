import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { headCommit } from '../../../platform/git.ts';
import { readState, writeState } from '../../../platform/local-state.ts';
import { withLock } from '../../../platform/lock.ts';
import { type Call, unattendedCall } from '../../call.ts';
import { requireConfirmation } from '../../confirmation.ts';
import { Jobs } from '../../jobs/jobs.ts';
import { reportOf } from '../../jobs/report.ts';
import type { JobRecord } from '../../jobs/store.ts';
import type { Project } from '../../project.ts';
import type { Check, Evidence } from './evidence.ts';
import { CheckFailure, stillRunning, treeChanged, treeRewritten } from './refusals.ts';
import { strayWrites } from './rewrites.ts';
import type { Runnable } from './runnable.ts';
import { changedBetween, type WorkingTree, workingTree, writtenSince } from './working-tree.ts';

/** The latest run of one check, kept on disk so that every server of the project shares it. */
interface Run {
  job_id: string;
  /** The hash of the working tree when it began. */
  tree: string;
  /** When that was, by the clock that dates files. */
  since?: number;
  end?: { tree: string; changed: string[]; rewritten?: string[]; proof?: Evidence };
}

export interface Pass {
  evidence: Evidence;
  /** The run has only now ended, and the tree was then found as it had been. */
  isFresh: boolean;
}

type EndedRun = Run & Required<Pick<Run, 'end'>>;

function keyOf({ kind, check }: Check): string {
  return `check-${createHash('sha256').update(`${kind} ${check}`).digest('hex').slice(0, 16)}`;
}

/** Runs checks so that none is started twice, and none that outlasts its call is lost. */
export class CheckRuns {
  private readonly jobs: Jobs;
  private readonly following = new Map<string, Promise<EndedRun>>();

  constructor(private readonly project: Project) {
    this.jobs = project.use(Jobs);
  }

  /** The run that is under way, or that has something to say about `tree`. */
  current(check: Check, tree: WorkingTree): Run | undefined {
    const run = this.read(check);
    if (!run || run.end?.proof?.tree === tree.hash) return run;

    const status = this.jobs.store.find(run.job_id)?.status;
    if (status === 'running') return run;
    if (!status || status === 'cancelled' || status === 'interrupted') return undefined;
    return (run.end ?? run).tree === tree.hash ? run : undefined;
  }

  /** Evidence that the check passed on `tree`, from a past, present or new run. Anything else is thrown. */
  async pass(check: Runnable, tree: WorkingTree, call: Call, isConfirmed: boolean): Promise<Pass> {
    const { run, isNew } = await this.locked(check, async () => {
      const found = this.current(check, tree);
      if (found) return { run: found, isNew: false };

      if (check.danger && !isConfirmed) await requireConfirmation(this.project, call, check.danger, false);
      call.signal.throwIfAborted();
      return { run: await this.start(check, tree), isNew: true };
    });
    if (run.end?.proof?.tree === tree.hash) return { evidence: run.end.proof, isFresh: false };

    const job = await (isNew ? this.jobs.attend(run.job_id, call) : this.jobs.wait(run.job_id, call));
    if (job.status === 'running') throw stillRunning(check.check, job.job_id);

    const { end } = await (this.following.get(run.job_id) ?? this.settle(check, run, job, tree));
    if (end.proof?.tree === tree.hash) return { evidence: end.proof, isFresh: isNew };
    if (end.proof || (job.status === 'interrupted' && !isNew))
      return this.pass(check, tree, call, isConfirmed);

    // Once a bad end has been told, the next call runs the check afresh.
    await this.drop(check, run);
    if (job.status === 'passed' && end.rewritten?.length) throw treeRewritten(end.rewritten);
    if (job.status === 'passed') throw treeChanged(end.changed);
    throw new CheckFailure(check.check, reportOf(this.project, job));
  }

  /** Runs the check for a caller who reports the outcome itself, and keeps only a pass. */
  async witness(check: Runnable, tree: WorkingTree, call: Call): Promise<JobRecord> {
    const run = await this.locked(check, () => this.start(check, tree));
    const judged = this.following
      .get(run.job_id)
      ?.then(({ end }) => (end.proof ? undefined : this.drop(check, run)))
      .catch(() => {});

    const job = await this.jobs.attend(run.job_id, call);
    if (job.status !== 'running') await judged;
    return job;
  }

  /** The check's latest run, if that passed on `tree`. It writes nothing. */
  passOn(check: Check, tree: WorkingTree): Evidence | undefined {
    const proof = this.read(check)?.end?.proof;
    return proof?.tree === tree.hash && !tree.isGuessed ? proof : undefined;
  }

  /** Drops a pass that cannot be used again, so that the next call runs the check afresh. */
  async forget(check: Check): Promise<void> {
    await this.locked(check, () => this.read(check)?.end && rmSync(this.pathOf(check)));
  }

  private async drop(check: Check, { job_id }: Run): Promise<void> {
    await this.locked(check, () => this.read(check)?.job_id === job_id && rmSync(this.pathOf(check)));
  }

  private async start(check: Runnable, tree: WorkingTree): Promise<Run> {
    const since = Date.now();
    const run: Run = { job_id: await check.start(), tree: tree.hash, since };
    writeState(this.pathOf(check), run);

    // The tree must be judged when the run ends, even if no call is waiting then.
    const ended = this.jobs
      .wait(run.job_id, unattendedCall())
      .then((job) => this.settle(check, run, job, tree));
    this.following.set(run.job_id, ended);
    void ended.catch(() => {}).then(() => this.following.delete(run.job_id));
    return run;
  }

  /** The first to see that the job has ended records what it proved. `seen` only serves to name changed files. */
  private async settle(check: Check, run: Run, job: JobRecord, seen: WorkingTree): Promise<EndedRun> {
    const [after, commit] = await Promise.all([workingTree(this.project), headCommit(this.project)]);
    const proof: Evidence = {
      version: 1,
      kind: check.kind,
      check: check.check,
      result: 'passed',
      tree: run.tree,
      commit,
      time: new Date(job.started_at + (job.duration_ms ?? 0)).toISOString(),
      tests: job.digest?.tests && { ...job.digest.tests },
    };
    const judge = (): EndedRun['end'] => {
      const end = { tree: after.hash, changed: changedBetween(seen, after).slice(0, 100) };
      if (job.status !== 'passed' || after.hash !== run.tree) return end;

      const since = run.since ?? job.started_at;
      const written = writtenSince(this.project, after, since);
      const rewritten = strayWrites(this.pathOf(check, '.writes'), run.job_id, since, written).slice(0, 100);
      return rewritten.length > 0 ? { ...end, rewritten } : { ...end, proof };
    };

    return this.locked(check, () => {
      const stored = this.read(check);
      const isSame = stored?.job_id === run.job_id;
      const ended = { ...run, end: (isSame && stored.end) || run.end || judge() };

      if (isSame && job.status !== 'running') writeState(this.pathOf(check), ended);
      return ended;
    });
  }

  private locked<Result>(check: Check, work: () => Result | Promise<Result>): Promise<Result> {
    return withLock(this.project.lockPath(keyOf(check)), work);
  }

  private pathOf(check: Check, part = ''): string {
    return join(this.project.localFolder('checks'), `${keyOf(check)}${part}.json`);
  }

  private read(check: Check): Run | undefined {
    return readState<Run>(this.project.localPath('checks', `${keyOf(check)}.json`));
  }
}

import { FoundryError } from '../../platform/errors.ts';
import { clip } from '../../platform/text.ts';
import { describeChanges, describeDigest } from '../diagnostics/describe.ts';
import { causesOf, headline, type TestCounts } from '../diagnostics/digest.ts';
import { withoutRoot } from '../diagnostics/paths.ts';
import type { Project } from '../project.ts';
import { logTail } from './log-reader.ts';
import { type JobRecord, JobStore } from './store.ts';

/** A job as a reply shows it, along with the fields of its `result`. */
export interface JobReport
  extends Pick<JobRecord, 'status' | 'job_id' | 'command' | 'exit_code' | 'problem'> {
  duration_ms: number;
  /** The first real cause of a failure, as `file:line: message`. */
  cause?: string;
  tests?: TestCounts;
  /** The digest of a failure, which a recipe's job begins with `cause`; else the end of the output. */
  output: string;
  /** Of a job that passed: what it fixed. */
  changes?: string;
  next?: string;
}

const usualRoom: Partial<Record<JobRecord['status'], number>> = { passed: 1_200, running: 600 };
const failureRoom = 2_400;
/** The counts of a test run that passed say nearly all. */
const countedRoom = 300;

export function durationOf(project: Project, { duration_ms, started_at, status }: JobRecord): number {
  return duration_ms ?? (status === 'running' ? project.now() - started_at : 0);
}

function outputOf(project: Project, record: JobRecord, room: number): { text: string; isWhole: boolean } {
  const { job_id, status, digest } = record;
  const log = project.use(JobStore).path(job_id, 'log');
  // A job that sums up others has written their digests into its own log.
  if (!digest || record.result?.gates || status === 'passed') return logTail(log, room);

  const hasCause = causesOf(digest).length > 0;
  if (hasCause && status === 'failed') return { text: describeDigest(digest, room), isWhole: false };

  // With no known cause, a short log says it best. A job that was stopped needs its end, to show where.
  const whole = logTail(log, room);
  const found = describeDigest(digest, Math.floor(room * 0.6), { withEnding: false });
  if (!found || (whole.isWhole && !hasCause)) return whole;

  const lead = `${found}\nThe output ends:\n`;
  return { text: lead + logTail(log, Math.max(1, Math.min(room - lead.length, 800))).text, isWhole: false };
}

/** `room` is how many characters the output may take. */
export function reportOf(project: Project, record: JobRecord, room?: number): JobReport {
  const { status, job_id, command, exit_code, problem, log_problem, result, digest } = record;
  const usual = status === 'passed' && digest?.tests ? countedRoom : usualRoom[status];
  const { text, isWhole } = outputOf(project, record, room ?? usual ?? failureRoom);
  const [cause] = status === 'failed' ? causesOf(digest) : [];

  const { meta, ...fields } = result ?? {};
  const hasMore = (digest?.diagnostics.length ?? 0) > 1;
  const hints = [
    record.remembered,
    status === 'running' && `Still running. Call job(action="wait", job_id="${job_id}").`,
    status !== 'running' && !isWhole && `Whole output: job(action="log", job_id="${job_id}", pattern?).`,
    status === 'failed' && hasMore && `All diagnostics: job(action="diagnostics", job_id="${job_id}").`,
    log_problem && `The log is incomplete: ${log_problem}.`,
  ];
  const next = hints.filter(Boolean).join(' ') || undefined;

  return {
    status,
    job_id,
    command,
    exit_code,
    problem,
    duration_ms: durationOf(project, record),
    cause: cause && headline(cause),
    tests: digest?.tests,
    // A failure's output may be saved in a spec, which is committed.
    output: status === 'failed' ? withoutRoot(project.root, text) : text,
    changes: status === 'passed' && digest?.changes ? describeChanges(digest.changes) : undefined,
    ...fields,
    next,
  };
}

/** A job that ended without passing. Its prose carries the output, which the details hold as a field. */
export class JobFailure extends FoundryError {
  private readonly summary: string;

  constructor(readonly report: JobReport) {
    const { status, job_id, command, exit_code, problem, duration_ms, cause, next } = report;
    const code = status === 'timeout' ? 'TIMEOUT' : status === 'failed' ? 'JOB_FAILED' : 'CANCELLED';
    const how = status === 'failed' ? 'failed' : 'was stopped';
    const why = problem ?? `exit code ${exit_code}`;
    const advice =
      status === 'timeout' ? 'Pass a longer timeout if it needs more.' : 'Fix the cause and run it again.';

    const summary = `\`${clip(command, 200)}\` ${how}: ${why} (${job_id}, ${(duration_ms / 1_000).toFixed(1)} s).`;
    const message = cause ? `${cause}\n${summary}` : summary;
    super(code, message, [advice, next].filter(Boolean).join(' '), { ...report });
    this.summary = summary;
  }

  override get prose(): string {
    const { cause, output } = this.report;
    const parts = cause && output.startsWith(cause) ? [output, this.summary] : [this.message, output];
    return `${this.code}: ${[...parts, this.remediation].filter(Boolean).join('\n')}`;
  }
}

/** The report of a job that passed or is still running. Any other is thrown. */
export function reportOrThrow(project: Project, record: JobRecord): JobReport {
  const report = reportOf(project, record);
  if (record.status === 'passed' || record.status === 'running') return report;
  throw new JobFailure(report);
}

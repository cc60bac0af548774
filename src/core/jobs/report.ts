import { FoundryError } from '../../platform/errors.ts';
import type { Project } from '../project.ts';
import { logTail } from './log-reader.ts';
import { type JobRecord, JobStore } from './store.ts';

/** A job as a reply shows it, along with the fields of its `result`. */
export interface JobReport
  extends Pick<JobRecord, 'status' | 'job_id' | 'command' | 'exit_code' | 'problem'> {
  duration_ms: number;
  /** The end of the output. */
  output: string;
  next?: string;
}

const tailLength = { passed: 1_200, running: 600, otherwise: 2_800 };

export function durationOf(project: Project, { duration_ms, started_at, status }: JobRecord): number {
  return duration_ms ?? (status === 'running' ? project.now() - started_at : 0);
}

/** `room` is how many characters the output may take. */
export function reportOf(project: Project, record: JobRecord, room?: number): JobReport {
  const { status, job_id, command, exit_code, problem, log_problem, result } = record;
  const length = status === 'passed' || status === 'running' ? tailLength[status] : tailLength.otherwise;
  const { text, isWhole } = logTail(project.use(JobStore).path(job_id, 'log'), room ?? length);

  const hints = [
    status === 'running' && `Still running. Call job(action="wait", job_id="${job_id}").`,
    status !== 'running' && !isWhole && `Earlier output: job(action="log", job_id="${job_id}", pattern?).`,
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
    output: text,
    ...result,
    next,
  };
}

/** A job that ended without passing. Its prose carries the output, which the details hold as a field. */
export class JobFailure extends FoundryError {
  constructor(readonly report: JobReport) {
    const { status, job_id, command, exit_code, problem, duration_ms, next } = report;
    const code = status === 'timeout' ? 'TIMEOUT' : status === 'failed' ? 'JOB_FAILED' : 'CANCELLED';
    const how = status === 'failed' ? 'failed' : 'was stopped';
    const why = problem ?? `exit code ${exit_code}`;
    const advice =
      status === 'timeout' ? 'Pass a longer timeout if it needs more.' : 'Fix the cause and run it again.';

    const message = `\`${command}\` ${how}: ${why} (${job_id}, ${(duration_ms / 1_000).toFixed(1)} s).`;
    super(code, message, [advice, next].filter(Boolean).join(' '), { ...report });
  }

  override get prose(): string {
    return [`${this.code}: ${this.message}`, this.report.output, this.remediation].filter(Boolean).join('\n');
  }
}

/** The report of a job that passed or is still running. Any other is thrown. */
export function reportOrThrow(project: Project, record: JobRecord): JobReport {
  const report = reportOf(project, record);
  if (record.status === 'passed' || record.status === 'running') return report;
  throw new JobFailure(report);
}

import type { Call } from '../call.ts';
import { Jobs } from '../jobs/jobs.ts';
import type { LogWriter } from '../jobs/log-writer.ts';
import { reportOrThrow } from '../jobs/report.ts';
import type { Project } from '../project.ts';

export interface StillRunning {
  status: 'running';
  job_id: string;
  next?: string;
}

export type Completed<Result> = Result & { status: 'completed'; job_id: string };

/**
 * Runs work that waits for a model as a job. If it ends within the call, the caller gets its result or its
 * own error; otherwise `job wait` gives them. `status` says `completed`, because `passed` reads as a verdict.
 */
export async function asJob<Result extends object>(
  project: Project,
  call: Call,
  command: string,
  work: (log: LogWriter, signal: AbortSignal) => Promise<Result>,
): Promise<Completed<Result> | StillRunning> {
  const jobs = project.use(Jobs);
  let outcome: Promise<Result> | undefined;

  const job_id = jobs.start({ command }, async (log, signal) => {
    outcome = work(log, signal);
    return { status: 'passed', result: { status: 'completed', ...(await outcome) } };
  });

  // Without the job tool, nobody could come back for the answer.
  const waitsToEnd = call.waitsToEnd || !project.settings.toolsets.includes('workflow');
  const { signal, startedAt } = call;
  const record = await jobs.attend(job_id, {
    signal,
    startedAt,
    waitsToEnd,
    progress: (message) => call.progress(message),
    ask: (question) => call.ask(question),
  });

  if (record.status === 'passed' || record.status === 'failed') {
    return { status: 'completed', ...(await (outcome as Promise<Result>)), job_id };
  }
  return { status: 'running', job_id, next: reportOrThrow(project, record).next };
}

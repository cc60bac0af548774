import { FoundryError } from '../../../platform/errors.ts';
import { clip, listSome } from '../../../platform/text.ts';
import { JobFailure, type JobReport } from '../../jobs/report.ts';

/** A check that ran and did not pass. Its message is the failure's digest. */
export class CheckFailure extends FoundryError {
  constructor(check: string, report: JobReport) {
    const { prose, code, remediation } = new JobFailure(report);
    const digest = prose.slice(`${code}: `.length, -remediation.length).trim();
    const { job_id, status, exit_code, cause, tests } = report;
    const advice = `The task is not completed. Fix the cause and call again. ${report.next ?? ''}`;

    super('CHECK_FAILED', digest, advice.trim(), { check, job_id, status, exit_code, cause, tests });
  }
}

export function stillRunning(check: string, job_id: string): FoundryError {
  return new FoundryError(
    'CHECK_RUNNING',
    `The check \`${clip(check, 200)}\` is still running as ${job_id}, so the task is not completed yet.`,
    'Change no file and repeat this call. It waits for the same run.',
    { status: 'running', check, job_id },
  );
}

export function treeChanged(changed: string[]): FoundryError {
  return new FoundryError(
    'TREE_CHANGED',
    `The working tree changed during the checks (${listSome(changed, 8)}), so they prove nothing.`,
    'The task is not completed. Call again once the edits have stopped. If a check writes these files, have git ignore them.',
    { changed: changed.slice(0, 20) },
  );
}

export function treeRewritten(written: string[]): FoundryError {
  return new FoundryError(
    'TREE_CHANGED',
    `Files were written during the checks and are now as before (${listSome(written, 8)}), so the checks may have seen other content.`,
    'The task is not completed. Change no file and call again. If it is the check that rewrites them, that run will count.',
    { changed: written.slice(0, 20) },
  );
}

export function failedMeanwhile(check: string): FoundryError {
  return new FoundryError(
    'CONFLICT',
    `The check \`${clip(check, 200)}\` had passed, but another run failed meanwhile.`,
    'The task is not completed. Call again, which runs it afresh.',
  );
}

export function reviewRequired(id: string): FoundryError {
  return new FoundryError(
    'REVIEW_REQUIRED',
    `${id} needs a fidelity review that passed on the files and the criteria as they are now.`,
    `Call review(action="fidelity", task_id="${id}"), or complete it with waive: ["fidelity"] and a reason.`,
  );
}

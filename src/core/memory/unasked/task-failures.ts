import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError } from '../../../platform/errors.ts';
import { readState, writeState } from '../../../platform/local-state.ts';
import { clip } from '../../../platform/text.ts';
import { causesOf, headline } from '../../diagnostics/digest.ts';
import { logTail } from '../../jobs/log-reader.ts';
import { JobStore } from '../../jobs/store.ts';
import type { Project } from '../../project.ts';
import type { Evidence } from '../../specs/evidence/evidence.ts';
import type { SpecNode } from '../../specs/nodes.ts';
import type { Spec } from '../../specs/spec.ts';
import { type Failure, rememberFixes } from './fixes.ts';
import { quietly } from './quietly.ts';

/* A task's failures wait under `.foundry/local` for its completion note. Only then are they worth committing. */

export interface CheckedTask {
  spec: Spec;
  node: SpecNode;
  /** Given when the call was to complete the task. */
  note?: string;
}

const folder = 'failures';

/** The first few are kept, which the task set out to fix, and the last, which its note most likely explains. */
const mostFailures = 3;

function fileFor({ spec, node }: CheckedTask): string {
  return `${createHash('sha256').update(`${spec.id}/${node.id}`).digest('hex').slice(0, 16)}.json`;
}

function waiting(project: Project, task: CheckedTask): Failure[] {
  return readState<{ failures: Failure[] }>(project.localPath(folder, fileFor(task)))?.failures ?? [];
}

function noteFailure(project: Project, task: CheckedTask, { details }: FoundryError): void {
  const jobs = project.use(JobStore);
  const { job_id = '', status, digest } = jobs.find(String(details.job_id)) ?? {};
  if (status !== 'failed' || !digest?.signature) return;

  const [first] = causesOf(digest);
  const cause = first
    ? headline(first)
    : (digest.excerpts?.[0] ?? logTail(jobs.path(job_id, 'log'), 300).text);
  const failure = { signature: digest.signature, check: String(details.check), cause };

  const others = waiting(project, task).filter(({ signature }) => signature !== failure.signature);
  const failures = [...others.slice(0, mostFailures - 1), failure];
  writeState(join(project.localFolder(folder), fileFor(task)), { failures });
}

/** Takes in what a task's checks came to. A failure is remembered if its check has passed by the time of the note. */
export function learnFromChecks(
  project: Project,
  task: CheckedTask,
  outcome: { evidence: Evidence[] } | FoundryError,
): Promise<void> {
  return quietly(project, async () => {
    if (outcome instanceof FoundryError) {
      if (outcome.code === 'CHECK_FAILED') noteFailure(project, task, outcome);
      return;
    }
    if (task.note === undefined) return;

    const passed = outcome.evidence.filter(({ result }) => result === 'passed').map(({ check }) => check);
    const fixed = waiting(project, task).filter(({ check }) => passed.includes(check));
    const label = `${task.node.id} of ${task.spec.id} (${clip(task.node.title, 100)})`;

    if (fixed.length > 0) await rememberFixes(project, fixed, label, task.note);
    rmSync(project.localPath(folder, fileFor(task)), { force: true });
  });
}

import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError } from '../../../platform/errors.ts';
import { readState, writeState } from '../../../platform/local-state.ts';
import { clip } from '../../../platform/text.ts';
import { causesOf, headline } from '../../diagnostics/digest.ts';
import { JobStore } from '../../jobs/store.ts';
import type { Project } from '../../project.ts';
import type { Evidence } from '../../specs/evidence/evidence.ts';
import type { SpecNode } from '../../specs/nodes.ts';
import type { Spec } from '../../specs/spec.ts';
import { type Failure, rememberFix } from './fixes.ts';
import { quietly } from './quietly.ts';

/* A task's failure waits under `.foundry/local` for its completion note. Only then is it worth committing. */

export interface CheckedTask {
  spec: Spec;
  node: SpecNode;
  /** Given when the call was to complete the task. */
  note?: string;
}

const folder = 'failures';

function fileFor({ spec, node }: CheckedTask): string {
  return `${createHash('sha256').update(`${spec.id}/${node.id}`).digest('hex').slice(0, 16)}.json`;
}

/** Only the last failure is kept: the note is about the finished work, and earlier slips are not in it. */
function noteFailure(project: Project, task: CheckedTask, { details }: FoundryError): void {
  const { status, digest } = project.use(JobStore).find(String(details.job_id)) ?? {};
  if (status !== 'failed') return;

  const [cause] = causesOf(digest);
  const signature = digest?.signature;
  const failure = cause && signature && { signature, check: String(details.check), cause: headline(cause) };
  writeState(join(project.localFolder(folder), fileFor(task)), { failure });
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
    const path = project.localPath(folder, fileFor(task));
    const failure = readState<{ failure?: Failure }>(path)?.failure;
    const label = `${task.node.id} of ${task.spec.id} (${clip(task.node.title, 100)})`;

    if (failure && passed.includes(failure.check)) await rememberFix(project, failure, label, task.note);
    rmSync(path, { force: true });
  });
}

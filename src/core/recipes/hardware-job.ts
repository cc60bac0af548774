import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { checkoutTop, mainCheckout } from '../../platform/checkout.ts';
import { FoundryError, toFoundryError } from '../../platform/errors.ts';
import { readText } from '../../platform/files.ts';
import { makeIgnoredFolder } from '../../platform/ignored-folder.ts';
import { holderFile, tryLock } from '../../platform/lock.ts';
import { unattendedCall } from '../call.ts';
import { Detached, supervisorFlag } from '../detached.ts';
import { Jobs } from '../jobs/jobs.ts';
import { localFolder, type Project } from '../project.ts';
import type { RunPlan } from './plan.ts';
import { startRecipeJob } from './program-job.ts';

/*
 * A flash that is cut short can brick a board, and clients kill their servers soon after they disconnect.
 * So a hardware job belongs to a detached Foundry process, which holds the lock, the log and the timeout.
 */

type Answer = { id: string } | { error: Pick<FoundryError, 'code' | 'message' | 'remediation'> };

/** Hands a confirmed plan to a new supervisor, and returns the job's id once it has started. */
export async function startHardwareJob(project: Project, plan: RunPlan): Promise<string> {
  const child = project
    .use(Detached)
    .start([supervisorFlag], ['pipe', 'pipe', 'ignore']) as ChildProcessWithoutNullStreams;

  await once(child, 'spawn');
  const exited = new Promise((resolve) => child.on('exit', resolve));
  child.stdin.on('error', () => {}).end(JSON.stringify(plan));

  for await (const line of createInterface(child.stdout)) {
    const answer: Answer = JSON.parse(line);
    if ('error' in answer)
      throw new FoundryError(answer.error.code, answer.error.message, answer.error.remediation);

    project.use(Jobs).expectEnd(answer.id, exited);
    return answer.id;
  }
  throw new FoundryError(
    'UNAVAILABLE',
    'The process for the hardware job did not start.',
    'Run `foundry-mcp doctor`.',
  );
}

/** The supervisor's side: takes the hardware lock, answers once, and stays until the job has ended. */
export async function superviseHardwareJob(
  project: Project,
  plan: RunPlan,
  answer: (line: string) => void,
): Promise<void> {
  // A repository's projects and linked work trees share one lock, because they share the board.
  const shared = mainCheckout(checkoutTop(project.root) ?? project.root);
  const lock = join(makeIgnoredFolder(shared, localFolder, 'locks'), 'hardware');
  const release = tryLock(lock, `${plan.recipe} in ${project.root}`);

  try {
    if (!release) {
      throw new FoundryError(
        'HARDWARE_BUSY',
        `Another hardware job is running: ${readText(holderFile(lock) ?? '') ?? 'it is just ending'}. Nothing was run.`,
        'Find it with job(action="list"), wait for it or cancel it, then call again.',
      );
    }
    const id = startRecipeJob(project, plan, release);
    answer(JSON.stringify({ id }));
    await project.use(Jobs).wait(id, unattendedCall());
  } catch (thrown) {
    const { code, message, remediation } = toFoundryError(thrown);
    answer(JSON.stringify({ error: { code, message, remediation } }));
  } finally {
    release?.();
  }
}

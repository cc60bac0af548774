import { FoundryError, messageOf } from '../../platform/errors.ts';
import { clip } from '../../platform/text.ts';
import { grantedTools } from '../mcp-client/granted-tools.ts';
import { withoutCredentials } from '../secrets.ts';
import { Assignment, type Site } from './assignment.ts';
import { ApprovalNeeded } from './departments/department.ts';
import type { EventBody, Status } from './events.ts';
import { fromExternal } from './model-tool.ts';
import { changesCode } from './plan.ts';
import type { Task } from './state.ts';
import { taskAsks, taskBecomes } from './transitions.ts';

/** Stopping a sandbox or an agent CLI takes a moment. A plugin may not stop at all. */
const graceMs = 3_000;

function abandonment(signal: AbortSignal): Promise<never> {
  return new Promise((_, reject) => {
    signal.addEventListener('abort', () => setTimeout(reject, graceMs, signal.reason));
  });
}

async function perform(site: Site, task: Task, signal: AbortSignal): Promise<string> {
  const department = site.departments.find(({ id }) => id === task.department);
  if (!department) throw new Error(`The department ${task.department} is not loaded in this process.`);

  // An earlier task may have failed, or been killed, with edits in the workspace, or left ignored files there.
  if (changesCode(task) || site.model.isAgent) await site.workspace.discardPatch();

  const work = new Assignment(site, task, department, signal);
  const { tools, problems, close } = await grantedTools(site.project, department.id, signal);

  try {
    for (const problem of problems) await work.think(problem);
    work.granted = tools.map(fromExternal);
    return String((await department.run(work)) ?? 'Done.');
  } finally {
    await close();
    if (changesCode(task)) site.workspace.disarm();
  }
}

function explained(error: unknown): string {
  return error instanceof FoundryError ? `${error.message} ${error.remediation}`.trim() : messageOf(error);
}

/** Runs a task that the log shows as running, and records its end. */
export async function runTask(site: Site, task: Task, stopped: AbortSignal): Promise<void> {
  const { project, mission } = site;
  const { task_timeout } = project.settings.missions;
  const late = new AbortController();
  const timer = setTimeout(
    () => late.abort(new Error(`It ran past its limit of ${task_timeout} s.`)),
    task_timeout * 1_000,
  );
  const signal = AbortSignal.any([stopped, late.signal]);

  const ending = (status: Status, summary: string): EventBody[] => [
    taskBecomes(task.id, status, clip(withoutCredentials(project, summary), 2_000)),
  ];

  const events = await Promise.race([perform(site, task, signal), abandonment(signal)]).then(
    (summary) => ending('completed', summary),
    (error) =>
      error instanceof ApprovalNeeded
        ? taskAsks({ task_id: task.id, ...error.request })
        : ending('failed', explained(signal.aborted ? signal.reason : error)),
  );
  clearTimeout(timer);
  await mission.record(...events);
}

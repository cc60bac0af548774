import { setTimeout as sleep } from 'node:timers/promises';
import { FoundryError, toFoundryError } from '../../platform/errors.ts';
import { isHeld } from '../../platform/lock.ts';
import type { Call } from '../call.ts';
import { tryChooseProviders } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import { causeOfDeath, needsCoordinator, startCoordinator } from './coordinator-start.ts';
import { type EventBody, isFinal } from './events.ts';
import type { Mission } from './mission.ts';
import { isActive } from './schedule.ts';
import { refreshStateFile } from './state-file.ts';
import { distrust } from './store.ts';
import { afterCrash } from './transitions.ts';
import { tidyUp } from './workspace/removal.ts';
import { disarm } from './workspace/workspace.ts';

const pollMs = 20;

/** Makes safe what a dead coordinator left, and returns the events to record. A crash in between repeats it. */
export function clearUp(project: Project, mission: Mission): EventBody[] {
  const { state, workspace } = mission;
  const events = afterCrash(state, causeOfDeath(project, mission));
  if (events.length > 0 && state.gitFolder) disarm(workspace, state.gitFolder);
  return events;
}

/** Changes a mission from outside its coordinator. If that died, clearing up comes first: an end hides what ran. */
export async function intervene(
  project: Project,
  mission: Mission,
  decide: () => EventBody[],
): Promise<void> {
  await mission.update(() => (isHeld(mission.ownerLock) ? [] : clearUp(project, mission)));
  await mission.update(decide, () => refreshStateFile(mission));
  if (!isHeld(mission.ownerLock)) await tidyUp(project, mission);
}

/**
 * Gives a mission that has work to do a coordinator, if it has none: it is new, approved, or its last one died.
 * Returns why this process cannot, if so. Whoever shows a mission calls it, for there is no daemon.
 */
export async function resume(project: Project, mission: Mission): Promise<string | undefined> {
  if (!needsCoordinator(project, mission)) return undefined;
  if (project.settings.read_only)
    return `${mission.id} has no coordinator, and a read-only server starts none.`;

  const doubt = await distrust(project, mission);
  if (doubt) return `${doubt.message} ${doubt.remediation}`;

  const { is_demo, providers } = mission.state.charter;
  const chosen = is_demo ? [] : tryChooseProviders(project, { providers });
  const lacksProvider = chosen instanceof FoundryError;

  const start = (): EventBody[] =>
    !lacksProvider && needsCoordinator(project, mission) ? startCoordinator(project, mission) : [];

  try {
    await intervene(project, mission, start);
  } catch (error) {
    // Reads must work on a disk that is full or read-only.
    return `${mission.id} cannot be resumed: ${toFoundryError(error).message}`;
  }
  if (!lacksProvider) return undefined;
  return `${mission.id} goes on once a process that has its provider asks for its status. Here, ${chosen.message}`;
}

/** After the end, a coordinator still stops its tasks and tidies up. */
function isBusy({ state, ownerLock }: Mission): boolean {
  return isActive(state) || (isFinal(state.status) && isHeld(ownerLock));
}

/** Resumes a mission, and waits until it ends or needs a decision, or for as long as the call can. */
export async function attend(project: Project, mission: Mission, call: Call): Promise<string | undefined> {
  const patience = call.waitsToEnd ? Infinity : project.settings.jobs.answer_within;
  const deadline = call.startedAt + patience * 1_000;

  for (;;) {
    const obstacle = await resume(project, mission);
    if (obstacle || !isBusy(mission) || performance.now() > deadline || project.closing) return obstacle;
    await sleep(pollMs, undefined, { signal: call.signal });
  }
}

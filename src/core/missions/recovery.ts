import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FoundryError } from '../../platform/errors.ts';
import { isRepository, tryGit } from '../../platform/git.ts';
import { isHeld } from '../../platform/lock.ts';
import type { Call } from '../call.ts';
import { coordinatorFlag, Detached } from '../detached.ts';
import { tryChooseProviders } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import type { EventBody } from './events.ts';
import type { Mission } from './mission.ts';
import { isActive } from './schedule.ts';
import { afterCrash } from './transitions.ts';
import { disarm } from './workspace/workspace.ts';

const pollMs = 20;

/** A log holds a ceiling, approvals and paths, so one that came with the repository must not be obeyed. */
async function isTracked(project: Project, mission: Mission): Promise<boolean> {
  if (!isRepository(project)) return false;

  const folder = relative(realpathSync.native(project.root), realpathSync.native(mission.folder));
  const listed = await tryGit(project, [
    'ls-files',
    '--recurse-submodules',
    '--',
    `:(icase,literal)${folder}`,
  ]);
  return listed.stdout !== '';
}

/** Makes safe what a dead coordinator left, and returns the events to record. A crash in between repeats it. */
export function clearUp({ state, workspace }: Mission): EventBody[] {
  const events = afterCrash(state);
  if (events.length > 0 && state.gitFolder) disarm(workspace, state.gitFolder);
  return events;
}

/** Clears up, if the coordinator died at work. It must come before ending a mission, which hides what was running. */
export async function recover(project: Project, mission: Mission): Promise<void> {
  const isOrphaned = (): boolean => !isHeld(mission.ownerLock) && afterCrash(mission.state).length > 0;
  if (!isOrphaned() || (await isTracked(project, mission))) return;

  await mission.update(() => (isOrphaned() ? clearUp(mission) : []));
}

/**
 * Gives a mission that has work to do a coordinator, if it has none: it is new, approved, or its last one died.
 * Returns why this process cannot, if so. Whoever shows a mission calls it, for there is no daemon.
 */
export async function resume(project: Project, mission: Mission): Promise<string | undefined> {
  // One that was started for this very state is on its way. An older one may be on its way out.
  const errand = (): string => `${mission.id} ${mission.state.sequence}`;
  const detached = project.use(Detached);
  if (!isActive(mission.state) || isHeld(mission.ownerLock) || detached.isOn(errand())) return undefined;
  if (project.settings.read_only)
    return `${mission.id} has no coordinator, and a read-only server starts none.`;

  if (await isTracked(project, mission))
    return `${mission.id} is not run: git tracks its log, so it may be someone else's. Start a new mission.`;

  await recover(project, mission);

  const { is_demo, providers } = mission.state.charter;
  const chosen = is_demo ? [] : tryChooseProviders(project, { providers });
  if (chosen instanceof FoundryError) {
    return `${mission.id} goes on once a process that has its provider asks for its status. Here, ${chosen.message}`;
  }

  detached.start([coordinatorFlag, mission.id], 'ignore', errand());
  return undefined;
}

/** Resumes a mission, and waits until it ends or needs a decision, or for as long as the call can. */
export async function attend(project: Project, mission: Mission, call: Call): Promise<string | undefined> {
  const patience = call.waitsToEnd ? Infinity : project.settings.jobs.answer_within;
  const deadline = call.startedAt + patience * 1_000;

  for (;;) {
    const obstacle = await resume(project, mission);
    if (obstacle || !isActive(mission.state) || performance.now() > deadline || project.closing)
      return obstacle;
    await sleep(pollMs, undefined, { signal: call.signal });
  }
}

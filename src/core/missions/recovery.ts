import { setTimeout as sleep } from 'node:timers/promises';
import { FoundryError } from '../../platform/errors.ts';
import { isHeld } from '../../platform/lock.ts';
import type { Call } from '../call.ts';
import { coordinatorFlag, Detached } from '../detached.ts';
import { tryChooseProviders } from '../llm/selection.ts';
import type { Project } from '../project.ts';
import type { Mission } from './mission.ts';
import { isActive } from './schedule.ts';
import { afterCrash } from './transitions.ts';

const pollMs = 20;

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

  await mission.update((state) => (isHeld(mission.ownerLock) ? [] : afterCrash(state)));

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

import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../platform/errors.ts';
import { type Release, tryLock } from '../../platform/lock.ts';
import type { Project } from '../project.ts';
import { measureIsolation } from '../sandbox/isolation.ts';
import type { Site } from './assignment.ts';
import { demoModel } from './demo/model.ts';
import { loadDepartments } from './departments/index.ts';
import type { Mission } from './mission.ts';
import { Missions } from './missions.ts';
import { liveModel } from './model.ts';
import { clearUp } from './recovery.ts';
import { isActive, type Limits, nextStep } from './schedule.ts';
import type { Task } from './state.ts';
import { refreshStateFile } from './state-file.ts';
import { startedHere } from './store.ts';
import { runTask } from './task-run.ts';
import { cutShort } from './transitions.ts';
import { openWorkspace } from './workspace/open.ts';
import { removeOldDemos, tidyUp } from './workspace/removal.ts';

const pollMs = 10;

async function prepare(project: Project, mission: Mission): Promise<Site> {
  const { is_demo, providers, store } = mission.state.charter;
  const model = is_demo ? demoModel : liveModel(project, providers);
  const departments = await loadDepartments(project);
  const [workspace, isolation] = await Promise.all([
    openWorkspace(project, mission),
    measureIsolation(project.env),
    is_demo && store && removeOldDemos(project, store),
  ]);

  const { mode, reason: detail } = isolation;
  await mission.update(({ sandbox }) =>
    sandbox?.mode === mode ? [] : [{ type: 'sandbox_measured', mode, detail }],
  );
  return { project, mission, model, workspace, isolation, departments };
}

/** Called under the log's lock, so that whoever approves next finds the mission free. */
function rests({ state }: Mission, release: Release): boolean {
  if (state.status === 'awaiting_approval') release();
  return !isActive(state);
}

async function drive(site: Site, release: Release, stopped: AbortSignal): Promise<void> {
  const { project, mission } = site;
  const { missions, sandbox } = project.settings;
  const limits: Limits = {
    parallel_tasks: missions.parallel_tasks,
    isStrict: sandbox.mode === 'strict',
    editsAlone: site.model.isAgent,
  };
  const runs = new Map<string, Promise<void>>();
  const ending = new AbortController();
  let isResting = false;
  let fault: unknown;

  // A task that went back to the gate may be run again.
  const run = (task: Task): Promise<void> =>
    runTask(site, task, ending.signal).then(
      () => void runs.delete(task.id),
      (error) => {
        fault = error;
      },
    );

  const restIfIdle = (): void => {
    refreshStateFile(mission);
    isResting = rests(mission, release);
  };

  try {
    while (!isResting && !stopped.aborted) {
      if (fault) throw fault;

      const { state } = mission;
      if (isActive(state) && nextStep(state, limits).length === 0) await sleep(pollMs);
      else await mission.update((now) => nextStep(now, limits), restIfIdle);

      for (const task of isResting ? [] : mission.state.tasks) {
        if (task.status === 'running' && !runs.has(task.id)) runs.set(task.id, run(task));
      }
    }
  } finally {
    ending.abort(new Error('Its coordinator was stopped. It was not run again.'));
    await Promise.all(runs.values());
  }
}

/** Owns a mission, unless another process does, until it ends or waits for a decision. */
export async function coordinate(project: Project, id: string, stopped: AbortSignal): Promise<void> {
  const mission = project.use(Missions).get(id);
  const release = startedHere(project.env, mission) && tryLock(mission.ownerLock);
  if (!release) return;

  try {
    let isResting = false;
    const restIfIdle = (): void => {
      isResting = rests(mission, release);
    };

    await mission.update(() => clearUp(project, mission), restIfIdle);
    if (!isResting) await drive(await prepare(project, mission), release, stopped);
  } catch (error) {
    await mission.update(
      (state) => cutShort(state, 'failed', messageOf(error)),
      () => refreshStateFile(mission),
    );
  } finally {
    await tidyUp(project, mission);
    release();
  }
}

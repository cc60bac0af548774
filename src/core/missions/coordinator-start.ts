import { closeSync, openSync } from 'node:fs';
import { ifPresent, readBytes } from '../../platform/files.ts';
import { isHeld } from '../../platform/lock.ts';
import { isRunning, processIdentity } from '../../platform/process-table.ts';
import { coordinatorFlag, Detached } from '../detached.ts';
import type { Project } from '../project.ts';
import { withoutCredentials } from '../secrets.ts';
import type { EventBody } from './events.ts';
import type { Mission } from './mission.ts';
import { isActive } from './schedule.ts';
import { cutShort } from './transitions.ts';

/** One coordinator may be killed by chance. A second that also achieves nothing shows a lasting cause. */
const mostStarts = 2;

/** How long a process that cannot be looked up from here gets to take the lock. */
const startingMs = 20_000;

/** Only a parent learns how a process ended, and a command does not live that long. */
const reportingExit = ['/bin/sh', '-c', '"$@" || echo "It ended with exit code $?."', 'sh'];

export function needsCoordinator(project: Project, mission: Mission): boolean {
  const { starting, updatedAt } = mission.state;
  if (!isActive(mission.state) || isHeld(mission.ownerLock)) return false;

  const newest = starting.at(-1);
  return newest === undefined || !(isRunning(newest) ?? project.now() - Date.parse(updatedAt) < startingMs);
}

/** Why the last coordinator died, going by what it printed; empty when it printed nothing. */
export function causeOfDeath(project: Project, { outputFile }: Mission): string {
  const output = ifPresent(() => readBytes(outputFile, 0, 8_000))?.toString() ?? '';
  const lines = withoutCredentials(project, output).trim().split('\n');
  return (lines.find((line) => /^\S*\s?error\b/i.test(line)) ?? lines.slice(-3).join(' ')).slice(0, 1_000);
}

/** Starts a coordinator, or fails a mission whose coordinators keep dying. Returns the events to record. */
export function startCoordinator(project: Project, mission: Mission): EventBody[] {
  const { state, outputFile } = mission;

  if (state.starting.length >= mostStarts) {
    const cause = causeOfDeath(project, mission) || 'It printed nothing.';
    const reason = `Its coordinator died ${mostStarts} times before doing anything: ${cause} (${outputFile})`;
    return cutShort(state, 'failed', reason);
  }

  const output = openSync(outputFile, 'w', 0o600);
  const words = [coordinatorFlag, mission.id];
  const { pid } = project.use(Detached).start(words, ['ignore', output, output], reportingExit);
  closeSync(output);

  if (pid) return [{ type: 'coordinator_started', process: processIdentity(pid) }];
  return cutShort(state, 'failed', 'The system refused to start a process for its coordinator.');
}

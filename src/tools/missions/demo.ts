import { setTimeout as sleep } from 'node:timers/promises';
import type { Call } from '../../core/call.ts';
import { askPerson, cancel, decide } from '../../core/missions/decisions.ts';
import { isFinal } from '../../core/missions/events.ts';
import type { Mission } from '../../core/missions/mission.ts';
import { narrate } from '../../core/missions/narration.ts';
import { resume } from '../../core/missions/recovery.ts';
import { startDemo } from '../../core/missions/start.ts';
import type { Project } from '../../core/project.ts';
import { FoundryError } from '../../platform/errors.ts';
import { boolean, object, optional } from '../../platform/schema.ts';
import { counted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { missionReport, reportOf } from './report.ts';

const pollMs = 20;

/** The demo's code ships with Foundry, so it may be approved unasked where there is nobody to ask. */
async function passGate(project: Project, mission: Mission, call: Call, yes?: boolean): Promise<void> {
  const request = mission.state.tasks.find(({ status }) => status === 'awaiting_approval')?.request;
  if (!request) return;

  call.progress('');
  const answer = yes ? undefined : await askPerson(mission, request, call);
  if (answer === undefined) call.progress(`${request.reason}\nNobody is asked, so the demo answers for you.`);
  await decide(project, mission, request, answer === false ? 'reject' : 'approve');
}

async function watch(project: Project, mission: Mission, call: Call, yes?: boolean): Promise<void> {
  for (let seen = 0; ; await sleep(pollMs)) {
    if (call.signal.aborted) await cancel(project, mission);
    const { status } = mission.state;

    for (const event of mission.eventsAfter(seen)) {
      const line = narrate(event);
      if (line) call.progress(line);
      seen = event.sequence;
    }

    if (isFinal(status)) return;
    if (status === 'awaiting_approval') await passGate(project, mission, call, yes);

    const obstacle = await resume(project, mission);
    if (obstacle) throw new FoundryError('UNAVAILABLE', obstacle, '');
  }
}

export const demo = operation({
  name: 'demo',
  description: 'Watch a mission find a bug and repair it. It needs no key, and costs nothing.',
  effect: 'run',
  interactive: true,
  input: object({ yes: optional(boolean('Approve SPEC.md without asking')) }),
  output: missionReport,
  examples: [{ yes: true }],
  run: async ({ yes }, { project, call }) => {
    const mission = await startDemo(project);
    call.progress(
      `${mission.id}: ${mission.state.charter.goal}\n${reportOf(project, mission).fixtures} The rest is real.`,
    );
    await watch(project, mission, call, yes);

    const { status, reason } = mission.state;
    if (status === 'completed') return reportOf(project, mission);
    throw new FoundryError(
      status === 'failed' ? 'CHECK_FAILED' : 'CANCELLED',
      `${reason}`,
      `Its log is in ${mission.folder}.`,
    );
  },
  print: ({ repair_rounds, total_cost_usd, workspace, artifacts_folder }) =>
    [
      `\nCompleted with ${counted(repair_rounds, 'repair')}, for $${total_cost_usd.toFixed(2)}.`,
      `Repository: ${workspace}`,
      `Artifacts:  ${artifacts_folder}`,
    ].join('\n'),
});

import { isFinal } from '../../core/missions/events.ts';
import { listSome } from '../../platform/nearest.ts';
import type { Toolset } from '../toolset.ts';
import { cancelMission } from './cancel-mission.ts';
import { decideMissionTask } from './decide-mission-task.ts';
import { demo } from './demo.ts';
import { getMissionStatus, readableMissions } from './get-mission-status.ts';
import { listBlueprints } from './list-blueprints.ts';
import { listDepartments } from './list-departments.ts';
import { runDemo } from './run-demo.ts';
import { startMissionTool } from './start-mission.ts';

export const missions: Toolset = {
  name: 'missions',
  instructions:
    'Start a mission only when the user asks. Follow it with get_mission_status(wait). On awaiting_approval, show the user SPEC.md and the reason, and pass on only their decision.',
  tools: [
    startMissionTool,
    getMissionStatus,
    decideMissionTask,
    cancelMission,
    runDemo,
    listDepartments,
    listBlueprints,
  ],
  commands: [demo],
  overview: async (context) => {
    const open = (await readableMissions(context))
      .map(({ state }) => state)
      .filter(({ status }) => !isFinal(status));
    const names = open.map(({ id, status, charter }) => `${id} ${status} (${charter.title})`);
    return names.length > 0 ? listSome(names, 3) : undefined;
  },
};

import { needsCoordinator } from '../../core/missions/coordinator-start.ts';
import { Missions } from '../../core/missions/missions.ts';
import { listSome } from '../../platform/text.ts';
import type { Toolset } from '../toolset.ts';
import { cancelMission } from './cancel-mission.ts';
import { decideMissionTask } from './decide-mission-task.ts';
import { demo } from './demo.ts';
import { getMissionStatus } from './get-mission-status.ts';
import { listBlueprints } from './list-blueprints.ts';
import { listDepartments } from './list-departments.ts';
import { artifacts } from './resources.ts';
import { runDemo } from './run-demo.ts';
import { startMissionTool } from './start-mission.ts';

export const missions: Toolset = {
  name: 'missions',
  instructions:
    'Start a mission only when the user asks. Follow it with get_mission_status(wait). On awaiting_approval, show the user SPEC.md (in artifacts_folder) and the reason, and pass on only their decision.',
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
  resources: [artifacts],
  // It resumes nothing: clients call the overview unasked, and a mission spends money.
  overview: async ({ project, use }) => {
    const names = use(Missions)
      .unfinished()
      .map((mission) => {
        const { id, status, charter } = mission.state;
        return `${id} ${needsCoordinator(project, mission) ? 'stalled' : status} (${charter.title})`;
      });
    return names.length > 0 ? listSome(names, 3) : undefined;
  },
};

import { cancel } from '../../core/missions/decisions.ts';
import { Missions } from '../../core/missions/missions.ts';
import { object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { missionReport, reportOf } from './report.ts';

export const cancelMission = operation({
  name: 'cancel_mission',
  description: 'Stop a mission. Its branch and artifacts stay.',
  effect: 'run',
  input: object({ mission_id: string() }),
  output: missionReport,
  given: [['run_demo_self_healing_mission', {}]],
  examples: [{ mission_id: 'mission-1' }],
  run: async ({ mission_id }, { project, use }) => {
    const mission = use(Missions).get(mission_id);
    await cancel(project, mission);
    return reportOf(project, mission);
  },
});

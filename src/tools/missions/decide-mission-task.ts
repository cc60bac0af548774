import { confirmApproval, decide, openRequest } from '../../core/missions/decisions.ts';
import { decisions } from '../../core/missions/events.ts';
import { Missions } from '../../core/missions/missions.ts';
import { resume } from '../../core/missions/recovery.ts';
import { choice, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { missionReport, reportOf } from './report.ts';

export const decideMissionTask = operation({
  name: 'decide_mission_task',
  description:
    "Pass on the user's decision about a task that awaits approval. Rejecting cancels the mission.",
  effect: 'run',
  input: object({ mission_id: string(), task_id: string(), decision: choice(decisions) }),
  output: missionReport,
  given: [
    ['run_demo_self_healing_mission', {}],
    ['get_mission_status', { mission_id: 'mission-1', wait: true }],
  ],
  examples: [{ mission_id: 'mission-1', task_id: 'implement', decision: 'reject' }],
  run: async ({ mission_id, task_id, decision }, { project, use, call, warn }) => {
    const mission = use(Missions).get(mission_id);
    const request = openRequest(mission.state, task_id);
    if (decision === 'approve') await confirmApproval(project, mission, request, call);
    await decide(project, mission, request, decision);

    const obstacle = await resume(project, mission);
    if (obstacle) warn(obstacle);
    return reportOf(project, mission);
  },
});

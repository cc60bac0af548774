import { isFinal } from '../../core/missions/events.ts';
import type { Mission } from '../../core/missions/mission.ts';
import { Missions } from '../../core/missions/missions.ts';
import { attend, resume } from '../../core/missions/recovery.ts';
import { toFoundryError } from '../../platform/errors.ts';
import { cursorArgument, pageFields, paginate } from '../../platform/paging.ts';
import { array, boolean, object, optional, type Schema, string } from '../../platform/schema.ts';
import { type Context, operation } from '../operation.ts';
import { missionReport, missionSummary, reportOf, summaryOf } from './report.ts';

/** The missions whose logs can be read, each resumed if its coordinator died. */
export async function readableMissions({ project, use, warn }: Context): Promise<Mission[]> {
  const readable: Mission[] = [];

  for (const mission of use(Missions).list()) {
    try {
      const obstacle = await resume(project, mission);
      if (obstacle) warn(obstacle);
      readable.push(mission);
    } catch (error) {
      warn(toFoundryError(error).message);
    }
  }
  return readable;
}

const listFields = { missions: array(missionSummary), ...pageFields };
const eitherFields = Object.entries<Schema>({ ...missionReport.properties, ...listFields });

export const getMissionStatus = operation({
  name: 'get_mission_status',
  description: "A mission's tasks, approvals, cost, artifacts and branch. With no id, list the missions.",
  effect: 'read',
  input: object({
    mission_id: optional(string()),
    wait: optional(boolean('Until it ends or needs approval')),
    cursor: cursorArgument,
  }),
  output: object(Object.fromEntries(eitherFields.map(([name, schema]) => [name, optional(schema)]))),
  given: [['run_demo_self_healing_mission', {}]],
  examples: [{ mission_id: 'mission-1', wait: true }, {}],
  run: async ({ mission_id, wait, cursor }, context) => {
    const { project, use, call, warn } = context;

    if (mission_id === undefined) {
      // Those under way come first, so that one which waits for a person is never pages down.
      const states = (await readableMissions(context)).map(({ state }) => state);
      states.sort((a, b) => Number(isFinal(a.status)) - Number(isFinal(b.status)));

      const { items, ...page } = paginate(states, { cursor }, summaryOf);
      return { missions: items, ...page };
    }

    const mission = use(Missions).get(mission_id);
    const obstacle = await (wait ? attend(project, mission, call) : resume(project, mission));
    if (obstacle) warn(obstacle);
    return reportOf(project, mission);
  },
});

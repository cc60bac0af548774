import { Missions } from '../../core/missions/missions.ts';
import { attend, resume } from '../../core/missions/recovery.ts';
import { toFoundryError } from '../../platform/errors.ts';
import {
  cursorArgument,
  limitArgument,
  offsetOf,
  type PageRequest,
  pageFields,
  paginate,
} from '../../platform/paging.ts';
import {
  array,
  boolean,
  type Infer,
  type InferShape,
  object,
  optional,
  type Schema,
  string,
} from '../../platform/schema.ts';
import { type Context, operation } from '../operation.ts';
import { missionReport, missionSummary, reportOf, summaryOf } from './report.ts';

/** Only the missions on the page are read, and resumed. One that cannot be read gets a warning in its place. */
async function listMissions(
  { project, use, warn }: Context,
  { cursor, limit }: PageRequest,
): Promise<InferShape<typeof listFields>> {
  // Those under way come first, so that one which waits for a person is never pages down.
  const all = [...new Set([...use(Missions).unfinished(), ...use(Missions).list()])];
  const { items, ...page } = paginate(all, { cursor, limit }, (mission) =>
    mission.isReadable ? summaryOf(mission.state) : mission.folder,
  );
  const missions: Infer<typeof missionSummary>[] = [];

  for (const mission of all.slice(offsetOf(cursor)).slice(0, items.length)) {
    if (!mission.exists) continue;

    try {
      const obstacle = await resume(project, mission);
      if (obstacle) warn(obstacle);
      missions.push(summaryOf(mission.state));
    } catch (error) {
      warn(toFoundryError(error).message);
    }
  }
  return { missions, ...page };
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
    limit: limitArgument,
  }),
  output: object(Object.fromEntries(eitherFields.map(([name, schema]) => [name, optional(schema)]))),
  given: [['run_demo_self_healing_mission', {}]],
  examples: [{ mission_id: 'mission-1', wait: true }, {}],
  run: async ({ mission_id, wait, cursor, limit }, context) => {
    const { project, use, call, warn } = context;

    if (mission_id === undefined) return listMissions(context, { cursor, limit });

    const mission = use(Missions).get(mission_id);
    const obstacle = await (wait ? attend(project, mission, call) : resume(project, mission));
    if (obstacle) warn(obstacle);
    return reportOf(project, mission);
  },
});

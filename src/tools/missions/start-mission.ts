import { startDemo, startMission } from '../../core/missions/start.ts';
import { boolean, number, object, optional, record, string, text } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { started } from './report.ts';

export const startMissionTool = operation({
  name: 'start_mission',
  description:
    "Have the user's models take a goal or blueprint to a verified git branch, in the background. It spends their money.",
  effect: 'run',
  input: object({
    goal: optional(text(undefined, { maxLength: 20_000 })),
    title: optional(text(undefined, { maxLength: 1_000 })),
    blueprint_id: optional(string()),
    blueprint_parameters: optional(record(text(undefined, { maxLength: 20_000 }))),
    provider: optional(string()),
    model: optional(string()),
    max_cost_usd: optional(number('Can only lower the ceiling', { minimum: 0 })),
    new_repository: optional(boolean('For a new product')),
  }),
  output: started,
  examples: [{ provider: 'demo' }],
  run: async (args, { project, warn }) => {
    const { goal, title, blueprint_id, blueprint_parameters, provider, model, max_cost_usd, new_repository } =
      args;
    const request = {
      goal,
      title,
      blueprint_id,
      blueprint_parameters,
      provider,
      model,
      max_cost_usd,
      new_repository,
    };
    const isDemo = provider === 'demo';
    if (isDemo)
      warn("The demo provider has answers only for the demo's own goal, so this mission is the demo.");

    const { id, state } = await (isDemo ? startDemo(project) : startMission(project, request, warn));
    return { mission_id: id, status: state.status };
  },
});

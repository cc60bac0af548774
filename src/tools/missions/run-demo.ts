import { startDemo } from '../../core/missions/start.ts';
import { object } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { started } from './report.ts';

export const runDemo = operation({
  name: 'run_demo_self_healing_mission',
  description: 'Start a free mission that needs no key, to show how missions work.',
  effect: 'run',
  input: object({}),
  output: started,
  examples: [{}],
  run: async (_, { project }) => {
    const { id, state } = await startDemo(project);
    return { mission_id: id, status: state.status };
  },
});

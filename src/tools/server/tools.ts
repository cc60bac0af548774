import { array, object, record, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

export const tools = operation({
  name: 'tools',
  description: 'List the tools being served, by toolset.',
  effect: 'read',
  input: object({}),
  output: object({ toolsets: record(array(string())) }),
  examples: [{}],
  run: async (_, { toolsets }) => {
    const entries = (await toolsets()).map(({ name, tools }) => [name, tools.map((tool) => tool.name)]);
    return { toolsets: Object.fromEntries(entries) };
  },
});

import { FoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import { anything, array, object, optional, record, string } from '../../platform/schema.ts';
import { quoted } from '../../platform/text.ts';
import { signatureOf } from '../listing.ts';
import { operation } from '../operation.ts';

function named<Item extends { name: string }>(items: Item[], name: string, kind: string): Item {
  const found = items.find((item) => item.name === name);
  if (found) return found;

  const names = items.map((item) => item.name);
  throw new FoundryError('NOT_FOUND', `There is no ${kind} ${quoted(name)}.`, suggest(name, names));
}

export const schema = operation({
  name: 'schema',
  description: "Show a tool's schemas and examples. For a router, list its actions or show one of them.",
  effect: 'read',
  input: object({ tool_name: string(), tool_action: optional(string()) }),
  output: object({
    name: string(),
    description: string(),
    actions: optional(record(string())),
    effect: optional(string()),
    input: optional(anything()),
    output: optional(anything()),
    examples: optional(array(anything())),
  }),
  examples: [{ tool_name: 'server' }, { tool_name: 'server', tool_action: 'schema' }],
  run: async ({ tool_name, tool_action }, { toolsets }) => {
    const served = (await toolsets()).flatMap(({ tools }) => tools);
    const tool = named(served, tool_name, 'tool');
    const chosen = 'actions' in tool && tool_action ? named(tool.actions, tool_action, 'action') : tool;
    const { name, description } = chosen;

    if ('actions' in chosen) {
      const actions = chosen.actions.map((action) => [signatureOf(action), action.description]);
      return { name, description, actions: Object.fromEntries(actions) };
    }
    const { effect, input, output, examples } = chosen;
    return { name, description, effect, input, output, examples };
  },
});

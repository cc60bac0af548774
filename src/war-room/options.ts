import { array, type Infer, integer, object, string, withDefault } from '../platform/schema.ts';

export const optionsSchema = object({
  port: withDefault(integer('0 picks a free one', { minimum: 0, maximum: 65_535 }), 4747),
  host: withDefault(string('The address to bind. Beyond loopback, set FOUNDRY_MCP_API_TOKEN'), '127.0.0.1'),
  allow_host: withDefault(array(string(), 'Another name by which browsers reach this server'), []),
});

export type Options = Infer<typeof optionsSchema>;

export const warRoomCommand = {
  description: 'Serve the War Room, to watch and approve missions, plans and runs in a browser.',
  input: optionsSchema,
  examples: [{ port: 0 }],
};

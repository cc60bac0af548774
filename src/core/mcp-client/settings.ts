import { userOnly } from '../../platform/config.ts';
import {
  array,
  type Infer,
  number,
  object,
  optional,
  record,
  string,
  withDefault,
} from '../../platform/schema.ts';

const server = object({
  command: optional(array(string(), 'A stdio server: the program and its arguments.', { minItems: 1 })),
  cwd: optional(string('Where it starts. By default, the home folder.')),
  env: optional(record(string(), 'Its variables.')),
  url: optional(string('A Streamable HTTP server.')),
  headers: optional(record(string(), 'Sent with each request.')),
});

export type ServerSettings = Infer<typeof server>;

export const externalSettings = object({
  servers: userOnly(
    withDefault(
      record(server, 'MCP servers by name: `command`, `cwd` and `env`, or `url` and `headers`.'),
      {},
    ),
  ),
  grants: userOnly(
    withDefault(
      record(array(string()), 'By department, the tools that it may call: `SERVER/TOOL` or `SERVER/*`.'),
      {},
    ),
  ),
  timeout: userOnly(
    withDefault(
      number('Seconds to connect to a server, and for each call.', { minimum: 0.1, maximum: 300 }),
      30,
    ),
  ),
});

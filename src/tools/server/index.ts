import type { Toolset } from '../toolset.ts';
import { capabilities } from './capabilities.ts';
import { context } from './context.ts';
import { doctor } from './doctor.ts';
import { init } from './init.ts';
import { schema } from './schema.ts';
import { tools } from './tools.ts';

export const server: Toolset = {
  name: 'server',
  tools: [
    {
      name: 'server',
      description: "About this server. schema explains a tool's actions, with examples.",
      actions: [tools, schema, capabilities, context],
    },
  ],
  commands: [init, doctor],
};

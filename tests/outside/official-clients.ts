import { Client as ModernClient } from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernTransport } from '@modelcontextprotocol/client/stdio';
import { Client as LegacyClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as LegacyTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { entry } from '../support/repository.ts';

const identity = { name: 'outside', version: '1' };
const capabilities = { elicitation: { form: {} } };

function version2(mode) {
  return {
    make: () => new ModernClient(identity, { capabilities, versionNegotiation: { mode } }),
    Transport: ModernTransport,
    elicitation: 'elicitation/create',
    callTool: (client, params, options) => client.callTool(params, options),
  };
}

export const officialClients = {
  'sdk 1.x': {
    make: () => new LegacyClient(identity, { capabilities }),
    Transport: LegacyTransport,
    elicitation: ElicitRequestSchema,
    callTool: (client, params, options) => client.callTool(params, undefined, options),
  },
  'client 2.x, legacy era': version2('legacy'),
  'client 2.x, modern era': version2({ pin: '2026-07-28' }),
};

/** Connects an official client, which from then on checks every result against the listed output schemas. */
export async function connectOfficial(t, kind, server, person = () => ({ action: 'accept', content: {} })) {
  const { make, Transport, elicitation, callTool } = officialClients[kind];
  const client = make();

  client.setRequestHandler(elicitation, ({ params }) => person(params.message));
  await client.connect(new Transport({ command: process.execPath, args: [entry], ...server }));
  t.after(() => client.close());
  await client.listTools();

  return {
    client,
    call: (name, args = {}, options = {}) => callTool(client, { name, arguments: args }, options),
  };
}

import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { product } from '../core/product.ts';
import type { Project } from '../core/project.ts';
import { FoundryError, messageOf, systemCode } from '../platform/errors.ts';
import { coerce, SchemaViolation } from '../platform/validate.ts';
import type { Arguments } from '../tools/operation.ts';
import { accessFor } from './access.ts';
import { type Options, optionsSchema } from './options.ts';
import { respond } from './respond.ts';

function optionsFrom(raw: Arguments): Options {
  try {
    return coerce(optionsSchema, raw);
  } catch (error) {
    if (!(error instanceof SchemaViolation)) throw error;
    throw new FoundryError('VALIDATION_ERROR', error.message, `See ${product.name} ui --help.`);
  }
}

async function listen(server: Server, { host, port }: Options): Promise<AddressInfo> {
  try {
    await once(server.listen(port, host), 'listening');
    return server.address() as AddressInfo;
  } catch (error) {
    const cause = systemCode(error) === 'EADDRINUSE' ? 'the port is in use' : messageOf(error);
    const remediation = 'Choose another --port or --host; --port 0 picks a free port.';
    throw new FoundryError('UNAVAILABLE', `Cannot listen on ${host}:${port}: ${cause}.`, remediation);
  }
}

function addressOf({ address, port }: AddressInfo): string {
  const reachable = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}/`;
}

/** Serves the War Room until `stopped`. Missions go on without it. */
export async function serveWarRoom(
  project: Project,
  raw: Arguments,
  stopped: Promise<unknown>,
): Promise<void> {
  const options = optionsFrom(raw);
  const access = accessFor(options, project.settings.api_token);
  const server = createServer((request, response) => respond(project, access, request, response));
  const address = addressOf(await listen(server, options));

  // The user's own token may be long-lived, so it is kept out of terminals and their logs.
  console.log(access.isGenerated ? `${address}#token=${access.token}` : address);
  console.error(`The War Room for ${project.root} is open at that address. Ctrl+C closes it.`);

  await stopped;
  server.close();
  server.closeAllConnections();
  await project.close();
}

import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { isIPv4 } from 'node:net';
import { FoundryError } from '../platform/errors.ts';
import { quoted } from '../platform/text.ts';
import type { Options } from './options.ts';

export interface Access {
  token: string;
  isGenerated: boolean;
  /** What a request may give as its Host, besides the address that it came in on. */
  names: string[];
}

const shortestRemoteToken = 16;

function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIPv4(host) && host.startsWith('127.'));
}

/** Without the port, which may be a tunnel's. */
function nameOf(host: string): string {
  const withoutPort = host.toLowerCase().replace(/^(\[.*\]|[^:]*):\d+$/, '$1');
  return withoutPort.replace(/^\[(.*)\]$/, '$1');
}

export function accessFor({ host, allow_host }: Options, usersToken = ''): Access {
  const token = usersToken.trim();
  const remediation =
    'Set FOUNDRY_MCP_API_TOKEN to a long random word, such as `openssl rand -hex 24` prints.';

  if (!/^[!-~]*$/.test(token)) {
    throw new FoundryError('INVALID_SETTINGS', 'The API token must be ASCII, without spaces.', remediation);
  }
  if (!isLoopback(host) && token.length < shortestRemoteToken) {
    const message = `Other machines can reach ${host}, so it takes a token of your own, of at least ${shortestRemoteToken} characters.`;
    throw new FoundryError('INVALID_SETTINGS', message, remediation);
  }

  return {
    token: token || randomBytes(24).toString('base64url'),
    isGenerated: !token,
    names: ['localhost', '127.0.0.1', '::1', host, ...allow_host].map(nameOf),
  };
}

/** Host stops a site that points its own name at this machine, and Origin any other site's requests. */
export function requireOwnSite({ names }: Access, { headers, socket }: IncomingMessage): void {
  const host = headers.host?.toLowerCase() ?? '';
  const origin = headers.origin?.toLowerCase();
  const name = nameOf(host);

  if (!names.includes(name) && name !== socket.localAddress?.replace(/^::ffff:/, '')) {
    const remediation = 'Use the printed address, or start the War Room with --allow-host NAME.';
    throw new FoundryError('FORBIDDEN', `The host ${quoted(host)} is not this server.`, remediation);
  }
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
    throw new FoundryError(
      'FORBIDDEN',
      `The origin ${quoted(origin)} is another site.`,
      'Use the printed address.',
    );
  }
}

export function requireToken({ token }: Access, { headers }: IncomingMessage): void {
  const given = headers.authorization?.match(/^Bearer +(\S+)$/i)?.[1];
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (given && timingSafeEqual(digest(given), digest(token))) return;

  throw new FoundryError(
    'UNAUTHORIZED',
    given ? "The token is not this server's." : 'The request has no token.',
    'Send `Authorization: Bearer TOKEN`, with FOUNDRY_MCP_API_TOKEN or the token in the printed link.',
  );
}

import { FoundryError } from '../../platform/errors.ts';
import { quoted } from '../../platform/text.ts';
import type { Settings } from '../settings.ts';
import type { ServerSettings } from './settings.ts';

export interface Grant {
  server: string;
  settings: ServerSettings;
  /** Names, or `*` for every tool. */
  tools: string[];
}

/** What the user granted a department, by server. */
export function grantsTo(department: string, { servers, grants }: Settings['external']): Grant[] {
  const found = new Map<string, Grant>();

  for (const written of (Object.hasOwn(grants, department) && grants[department]) || []) {
    const [, server = '', tool = ''] = written.trim().match(/^([^/]+)\/(.+)$/) ?? [];
    const settings = Object.hasOwn(servers, server) ? servers[server] : undefined;

    if (!settings) {
      throw new FoundryError(
        'INVALID_SETTINGS',
        `external.grants.${department} has ${quoted(written)}, which names no tool of a known server.`,
        `Write SERVER/TOOL or SERVER/*. The servers in external.servers are: ${Object.keys(servers).join(', ') || 'none'}.`,
      );
    }
    found.set(server, { server, settings, tools: [...(found.get(server)?.tools ?? []), tool] });
  }
  return [...found.values()];
}

import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import type { Environment } from '../../platform/programs.ts';
import { secretsIn } from '../../platform/secrets.ts';
import { HttpTransport } from './http.ts';
import type { ServerSettings } from './settings.ts';
import { StdioTransport } from './stdio.ts';
import type { Transport } from './transport.ts';

export interface Server {
  name: string;
  makeTransport: () => Transport;
  /** What it was given that must not come back in a result or an error. */
  secrets: string[];
}

/** A server gets none of the user's keys but those that its settings name. */
const inherited = ['HOME', 'LANG', 'LOGNAME', 'PATH', 'SHELL', 'TERM', 'TMPDIR', 'USER'];

function invalid(name: string, fault: string): FoundryError {
  return new FoundryError(
    'INVALID_SETTINGS',
    `external.servers.${name} ${fault}.`,
    'Correct your config.toml.',
  );
}

function expanded(name: string, values: Record<string, string>, env: Environment): Record<string, string> {
  const expand = (text: string): string =>
    text.replace(/\$\{(\w+)\}/g, (_, variable: string) => {
      const value = env[variable];
      if (value === undefined) throw invalid(name, `uses the variable ${variable}, which is not set`);
      return value.trim();
    });
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, expand(text)]));
}

function httpServer(name: string, address: string, given: Record<string, string>): Server {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw invalid(name, 'has a url that is not http or https');
  if (url.username || url.password)
    throw invalid(name, 'has a password in its url, which belongs in headers');

  const entries = Object.entries(given).map(([header, value]) => [header.toLowerCase(), value] as const);
  const broken = entries.find(([, value]) => !/^[ -~]*$/.test(value));
  if (broken) throw invalid(name, `has a line break or a character outside ASCII in the header ${broken[0]}`);

  // Any header may be a credential, and its last word is the part after `Bearer`.
  const lastWords = entries.map(([, value]) => value.split(' ').at(-1));
  const secrets = secretsIn({ TOKEN: lastWords.join('\n'), URL: address });
  const headers = Object.fromEntries(entries);
  return { name, secrets, makeTransport: () => new HttpTransport({ url, headers }) };
}

export function serverFrom(name: string, settings: ServerSettings, env: Environment): Server {
  const { command, url, cwd, env: variables = {}, headers = {} } = settings;
  if (url && !command) return httpServer(name, url, expanded(name, headers, env));
  if (url || !command) throw invalid(name, 'needs either a command or a url');

  const own = expanded(name, variables, env);
  const launch = {
    command,
    // Not the project: `npx` and `python -m` would prefer code that the repository supplies.
    cwd: resolve(env.HOME ?? tmpdir(), cwd ?? '.'),
    env: { ...Object.fromEntries(inherited.map((variable) => [variable, env[variable]])), ...own },
  };
  return { name, secrets: secretsIn(own), makeTransport: () => new StdioTransport(launch) };
}

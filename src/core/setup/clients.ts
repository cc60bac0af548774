import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { checkoutTop } from '../../platform/checkout.ts';
import { FoundryError, messageOf, systemCode } from '../../platform/errors.ts';
import { ifPresent, resolveInside } from '../../platform/files.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import { isRecord } from '../../platform/schema.ts';
import { TomlError } from '../../platform/toml/cursor.ts';
import { parseToml } from '../../platform/toml/parse.ts';
import type { Project } from '../project.ts';
import { excludeFromGit } from './exclude.ts';
import { insertMember, parseJsonWithComments } from './json-insert.ts';

interface Client {
  /** Its settings file in a project. */
  file: string;
  section: string;
  extra?: Record<string, string>;
  /** Such a client needs no `--root`, so its file stays right in a linked work tree. */
  startsInProject?: true;
}

export const clientNames = ['claude-code', 'cursor', 'vscode', 'gemini-cli', 'codex'] as const;
export type ClientName = (typeof clientNames)[number];

const clients: Record<ClientName, Client> = {
  'claude-code': { file: '.mcp.json', section: 'mcpServers', startsInProject: true },
  cursor: { file: '.cursor/mcp.json', section: 'mcpServers' },
  vscode: { file: '.vscode/mcp.json', section: 'servers', extra: { type: 'stdio' } },
  'gemini-cli': { file: '.gemini/settings.json', section: 'mcpServers', startsInProject: true },
  codex: { file: '.codex/config.toml', section: 'mcp_servers' },
};

const entryName = 'foundry';

interface Entry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

/** Absolute paths, because a client started from a desktop has a bare PATH. */
function entryFor({ root, surroundings, settings }: Project, client: Client): Entry {
  const [command = '', ...args] = surroundings.command.map(
    (word) => ifPresent(() => realpathSync(word)) ?? word,
  );
  const findsRoot = client.startsInProject && checkoutTop(root) === root;

  return {
    ...client.extra,
    command,
    args: findsRoot ? args : [...args, '--root', root],
    ...(settings.just && { env: { FOUNDRY_MCP_JUST: settings.just } }),
  };
}

function appendToml(text: string, section: string, { command, args, env = {} }: Entry): string {
  const variables = Object.entries(env).map(([name, value]) => `env.${name} = ${JSON.stringify(value)}`);
  const lines = [
    `[${section}.${entryName}]`,
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
  ];
  const gap = text === '' ? [] : text.endsWith('\n') ? [''] : ['', ''];
  const edited = text + [...gap, ...lines, ...variables, ''].join(text.includes('\r\n') ? '\r\n' : '\n');

  try {
    parseToml(edited);
  } catch {
    throw new SyntaxError(`${section} is written on one line, so no table can be added to it`);
  }
  return edited;
}

/** The clients that the project shows signs of, or else Claude Code. */
export function clientsInUse({ root }: Project): ClientName[] {
  const hasSigns = ({ file }: Client): boolean =>
    existsSync(join(root, file.includes('/') ? dirname(file) : file));
  const found = clientNames.filter((name) => hasSigns(clients[name]));
  return found.length > 0 ? found : ['claude-code'];
}

export function settingsFileOf(name: ClientName): string {
  return clients[name].file;
}

/** Adds Foundry to a client's settings in the project, and says what it did. Nothing there is changed. */
export async function registerWith(project: Project, name: ClientName): Promise<string> {
  const { file, section } = clients[name];
  const path = resolveInside(project.root, file);
  const entry = entryFor(project, clients[name]);
  const isToml = file.endsWith('.toml');

  // A file that is already there holds the user's own settings, which they may mean to commit.
  const isHidden = !existsSync(path) && (await excludeFromGit(project, file));
  const caution = isHidden ? 'git ignores the file, since' : 'Do not commit the entry:';

  try {
    const text = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(
      ifPresent(() => readFileSync(path)),
    );
    const settings = isToml ? parseToml(text) : parseJsonWithComments(text);
    const servers = isRecord(settings) ? settings[section] : undefined;

    if (isRecord(servers) && entryName in servers) {
      const isOurs = JSON.stringify(servers[entryName]).includes(JSON.stringify(entry.args[0]));
      const advice = isOurs ? '' : ` To use this installation, make it ${JSON.stringify(entry)}.`;
      return `${file} already has an entry "${entryName}", which was left as it is.${advice}`;
    }

    replaceFile(
      path,
      isToml ? appendToml(text, section, entry) : insertMember(text, section, entryName, entry),
    );
    return `Added "${entryName}" to ${file}. ${caution} it has this machine's paths. Restart ${name} to load it.`;
  } catch (error) {
    if (systemCode(error)) throw error;

    const place = error instanceof TomlError ? `${file}:${error.line}` : file;
    const remediation = `It was left as it is. Fix it and retry, or add ${section}.${entryName} = ${JSON.stringify(entry)}.`;
    throw new FoundryError('INVALID_FORMAT', `${place}: ${messageOf(error)}`, remediation);
  }
}

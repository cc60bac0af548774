import { join } from 'node:path';
import { isFile, readText } from '../../platform/files.ts';
import { tryParseJson } from '../../platform/json.ts';
import { isRecord } from '../../platform/schema.ts';

/** npm keeps for itself the options that come before a `--`. */
const scriptCall =
  /\b(?:npm(?=.* -- )|pnpm|yarn|bun(?= run))(?: run)?(?: -s| --silent)? (?<name>\w[\w:-]*).*(?:"\$@"|\}\})$/m;

/** The scripts of a parsed `package.json`, by name. */
export function scriptsIn(manifest: unknown): Record<string, unknown> {
  return isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
}

/** The command that gets a recipe's arguments, if it passes them to a script of the nearest `package.json`. */
export function scriptCommand(body: string, folders: string[]): string | undefined {
  const name = scriptCall.exec(body)?.groups?.name;
  const file = folders.map((folder) => join(folder, 'package.json')).find(isFile);
  if (!name || !file) return undefined;

  const script = scriptsIn(tryParseJson(readText(file) ?? ''))[name];
  return typeof script === 'string' ? script.split(/&&|\|\||;/).at(-1) : undefined;
}

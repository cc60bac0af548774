import { createHash } from 'node:crypto';
import { mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, relative } from 'node:path';
import { FoundryError, messageOf } from '../../platform/errors.ts';
import { followLinks, readText } from '../../platform/files.ts';
import { isRepository, tryGit } from '../../platform/git.ts';
import { tryParseJson } from '../../platform/json.ts';
import type { Environment } from '../../platform/programs.ts';
import { replaceFile } from '../../platform/replace-file.ts';
import type { Project } from '../project.ts';
import type { Mission } from './mission.ts';

/*
 * The store is the user's own folder, outside every project, where test runners and `git clean` do not reach.
 * It holds each mission's code, and the proof that the user started it: a log names a ceiling, approvals and
 * paths, so one that merely arrived with a project must not be obeyed.
 */

export const originFile = 'origin.json';

export interface Origin {
  version: 1;
  /** The mission's folder in its project. */
  folder: string;
  /** The hash of its charter. */
  charter: string;
  is_demo: boolean;
}

/** The first takes new missions. The usual one counts too, since clients often keep XDG_DATA_HOME from a server. */
function storesOf({ XDG_DATA_HOME = '', HOME }: Environment): string[] {
  return [XDG_DATA_HOME, join(HOME || homedir(), '.local/share')]
    .filter(isAbsolute)
    .map((data) => join(data, 'foundry-mcp/missions'));
}

export function makeStore(env: Environment): string {
  const [store = ''] = storesOf(env);

  try {
    mkdirSync(store, { recursive: true, mode: 0o700 });
    return realpathSync.native(store);
  } catch (error) {
    const message = `A mission keeps its code in ${store}, which cannot be made: ${messageOf(error)}.`;
    throw new FoundryError('UNAVAILABLE', message, 'Set XDG_DATA_HOME to a folder that you can write.');
  }
}

export function originIn(codeFolder: string): Origin | undefined {
  return tryParseJson(readText(join(codeFolder, originFile)) ?? '') as Origin | undefined;
}

function originOf({ folder, state: { charter } }: Mission): Origin {
  const hash = createHash('sha256').update(JSON.stringify(charter)).digest('hex');
  return { version: 1, folder, charter: hash, is_demo: charter.is_demo };
}

export function recordOrigin(mission: Mission): void {
  replaceFile(join(mission.codeFolder, originFile), `${JSON.stringify(originOf(mission))}\n`);
}

function isInStore(env: Environment, { state }: Mission): boolean {
  return storesOf(env).some((store) => followLinks(store) === state.charter.store);
}

export function startedHere(env: Environment, mission: Mission): boolean {
  const recorded = isInStore(env, mission) && originIn(mission.codeFolder);
  const { folder, charter } = originOf(mission);
  return Boolean(recorded && recorded.folder === folder && recorded.charter === charter);
}

/** Whoever can commit can add lines to a log that git tracks. */
async function isTracked(project: Project, mission: Mission): Promise<boolean> {
  if (!isRepository(project)) return false;

  const folder = `:(icase,literal)${relative(project.root, followLinks(mission.folder))}`;
  return (await tryGit(project, ['ls-files', '--recurse-submodules', '--', folder])).stdout !== '';
}

/** Why a mission is only shown, and neither run nor written to; undefined when it is the user's own. */
export async function distrust(project: Project, mission: Mission): Promise<FoundryError | undefined> {
  const refusal = (cause: string): FoundryError =>
    new FoundryError(
      'FORBIDDEN',
      `${mission.id} is only shown: ${cause}, so it may be someone else's.`,
      `Start a new mission. Deleting ${relative(project.root, mission.folder)} drops this one.`,
    );

  if (!startedHere(project.env, mission))
    return refusal(`${storesOf(project.env)[0]} has no record that you started it in this folder`);
  return (await isTracked(project, mission)) ? refusal('git tracks its log') : undefined;
}

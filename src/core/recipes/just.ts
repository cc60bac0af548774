import { delimiter, dirname, join } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { type Environment, findProgram, isExecutable } from '../../platform/programs.ts';
import type { Project } from '../project.ts';

export const oldestJust = '1.40.0';

/** Where installers put `just`; clients started from a desktop have none of these on their PATH. */
const usualFolders = ['~/.local/bin', '~/.cargo/bin', '~/bin', '/usr/local/bin', '/opt/homebrew/bin'];

/** The `just` to run: the chosen one if there is a choice, else the one on PATH or in a usual place. */
export function findJust(env: Environment, chosen: string | undefined): string | undefined {
  if (chosen) return isExecutable(chosen) ? chosen : undefined;

  const usual = usualFolders.map((folder) => join(folder.replace('~', env.HOME ?? '/'), 'just'));
  return findProgram('just', env) ?? usual.find(isExecutable);
}

export function requireJust({ env, settings: { just: chosen } }: Project): string {
  const just = findJust(env, chosen);
  if (just) return just;

  throw new FoundryError(
    'JUST_MISSING',
    chosen
      ? `The just setting names ${chosen}, which is not a program.`
      : 'just is not installed, or not on PATH.',
    `Install just ${oldestJust} or later (\`brew install just\`, \`cargo install just\` or \`conda install -c conda-forge just\`), or set FOUNDRY_MCP_JUST to its path.`,
  );
}

/**
 * The environment of `just` and its recipes. JUST_* variables could skip prompts, skip work or pick another
 * justfile, and the root would point a nested Foundry at the wrong project.
 */
export function justEnvironment(env: Environment, just: string): Environment {
  const kept = Object.entries(env).filter(
    ([name]) => name === 'JUST_UNSTABLE' || !(name.startsWith('JUST_') || name === 'FOUNDRY_MCP_ROOT'),
  );
  const folders = (env.PATH || '/usr/bin:/bin').split(delimiter);

  // A recipe that calls `just` must find one.
  if (!folders.includes(dirname(just))) folders.push(dirname(just));
  return { ...Object.fromEntries(kept), PATH: folders.join(delimiter) };
}

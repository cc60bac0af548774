import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { isFile, isInside } from '../../platform/files.ts';
import { isRepository, tryGit } from '../../platform/git.ts';
import type { Environment } from '../../platform/programs.ts';
import { foldersAbove, realPath } from './paths.ts';

/** The folder of the workspace from which git would run hooks, if any. It is made so that it can be locked. */
export async function hookFolders(workspace: string, env: Environment): Promise<string[]> {
  const folder = { root: workspace, env };
  if (!isRepository(folder)) return [];

  const { stdout } = await tryGit(folder, ['config', '--type=path', '--get', 'core.hooksPath']);
  const hooks = resolve(workspace, stdout.trim());
  if (hooks === workspace || !isInside(workspace, hooks)) return [];

  // In a linked worktree, `.git/hooks` leads through a file. While that is locked, no folder can take its place.
  const obstacle = foldersAbove(hooks).find(isFile);
  if (obstacle) return [obstacle];

  if (!realPath(hooks)) mkdirSync(hooks, { recursive: true });
  return [hooks];
}

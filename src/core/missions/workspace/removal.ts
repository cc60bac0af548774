import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { git, tryGit } from '../../../platform/git.ts';
import type { Environment } from '../../../platform/programs.ts';
import type { Project } from '../../project.ts';
import { isFinal } from '../events.ts';
import { Mission } from '../mission.ts';
import { originFile, originIn } from '../store.ts';
import { inertFolder, missionAuthor } from './git-folder.ts';

/* Whatever cannot be shown to hold no work stays. So does whatever fails to go, and the status gives its path. */

/** Whether the workspace is on a branch, with nothing uncommitted: not even an ignored file. */
async function isClean(env: Environment, root: string, gitFolder: string): Promise<boolean> {
  const options = ['--porcelain', '--branch', '--ignored', '-unormal', '--ignore-submodules=all'];
  const status = await git(await inertFolder({ root, env }, gitFolder), ['status', ...options]);
  return /^## (?!HEAD ).*\n$/.test(status);
}

function removeCodeFolder(folder: string): void {
  for (const name of ['workspace', 'repository.git', originFile])
    rmSync(join(folder, name), { recursive: true, force: true });
  rmdirSync(folder);
}

/** Removes a new repository if it is clean, and has at most `mostCommits` commits, all of them a mission's. */
async function removeRepository(env: Environment, folder: string, mostCommits: number): Promise<void> {
  const [root, gitFolder] = [join(folder, 'workspace'), join(folder, 'repository.git')];
  const log = await git(await inertFolder({ root, env }, gitFolder), [
    'log',
    '--all',
    '--reflog',
    '--format=%ce',
  ]);
  const authors = log.trimEnd().split('\n');

  const isSpare = authors.length <= mostCommits && authors.every((author) => author === missionAuthor);
  if (isSpare && (await isClean(env, root, gitFolder))) removeCodeFolder(folder);
}

async function removeWorkspace(project: Project, { state, workspace, codeFolder }: Mission): Promise<void> {
  const { gitFolder, charter } = state;
  const remove = ['worktree', 'remove', workspace];

  if (!gitFolder) {
    // It was never finished, so nothing was done in it.
    if (charter.base) await tryGit(await inertFolder(project), [...remove, '--force', '--force']);
    removeCodeFolder(codeFolder);
  } else if (!charter.base) {
    await removeRepository(project.env, codeFolder, 1);
  } else if (!existsSync(workspace) || (await isClean(project.env, workspace, gitFolder))) {
    // Git has the last word: it keeps a worktree that is locked, or has submodules checked out.
    await tryGit(await inertFolder(project), remove, { timeoutMs: 600_000 });
    if (!existsSync(workspace)) removeCodeFolder(codeFolder);
  }
}

/** Once a mission has ended, removes a worktree that holds only its branch, or a repository that stayed empty. */
export async function tidyUp(project: Project, mission: Mission): Promise<void> {
  if (isFinal(mission.state.status)) await removeWorkspace(project, mission).catch(() => {});
}

/** Each demo makes the same repository, so a new one replaces those that have ended, of any project. */
export async function removeOldDemos({ env, now }: Project, store: string): Promise<void> {
  const removeIfOver = async (codeFolder: string): Promise<void> => {
    const origin = originIn(codeFolder);
    if (!origin?.is_demo) return;

    const demo = new Mission(basename(origin.folder), origin.folder, now);
    const hasLog = demo.exists && demo.codeFolder === codeFolder;
    if (!hasLog || isFinal(demo.state.status)) await removeRepository(env, codeFolder, Infinity);
  };

  for (const name of readdirSync(store)) await removeIfOver(join(store, name)).catch(() => {});
}

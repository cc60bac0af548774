import { chmodSync, type Dirent, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gitFolder, sharedGitFolder } from '../../platform/checkout.ts';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent } from '../../platform/files.ts';
import { holds, realPath } from './paths.ts';

/** Enough for `git status` and `git log`. `config` is left out: a remote's address may hold a token. */
const sharedParts = ['HEAD', 'objects', 'refs', 'packed-refs', 'reftable', 'shallow', 'info'];
const ownParts = ['HEAD', 'commondir', 'gitdir', 'index', 'reftable'];

const longestLink = 5_000;

/** What git needs to read outside a linked worktree. */
export function gitPaths(workspace: string): string[] {
  if (!lstatSync(join(workspace, '.git'), { throwIfNoEntry: false })) {
    const message = `${workspace} is not the top of a git work tree, so sandboxed code could make it one.`;
    throw new FoundryError('VALIDATION_ERROR', message, 'Run `git init` there first.');
  }

  const own = gitFolder(workspace);
  const shared = sharedGitFolder(workspace) ?? own;
  return [...sharedParts.map((part) => join(shared, part)), ...ownParts.map((part) => join(own, part))];
}

/** A submodule's `.git` is a short file that leads into `modules`. A huge one must not stop the sweep. */
function isSubmodule(folder: string, modules: string): boolean {
  const link = lstatSync(join(folder, '.git'), { throwIfNoEntry: false });
  return (
    link?.isFile() === true && link.size < longestLink && holds(modules, realPath(gitFolder(folder)) ?? '')
  );
}

/**
 * Removes each `.git` below the top of the workspace, but for the links of its real submodules. Git treats
 * such a folder as a submodule, and `git status` outside would run what its config names.
 */
export function removeNestedRepositories(workspace: string): void {
  const modules = join(realPath(gitFolder(workspace)) ?? gitFolder(workspace), 'modules');
  const pending = [Buffer.from(workspace)];
  const planted: Buffer[] = [];

  // Names stay bytes, or a folder whose name is not UTF-8 could not be entered.
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    // A path too long to open counts as absent: git cannot open it either.
    for (const entry of ifPresent(() => entriesOf(folder)) ?? []) {
      const isGit = entry.name.toLowerCase() === '.git';
      if (isGit ? String(folder) === workspace : !entry.isDirectory()) continue;

      const path = Buffer.concat([folder, Buffer.from('/'), Buffer.from(entry.name, 'latin1')]);
      if (entry.isDirectory()) pending.push(path);
      if (isGit && !(entry.isFile() && isSubmodule(String(folder), modules))) planted.push(path);
    }
  }

  for (const path of planted) rmSync(path, { recursive: true, force: true });
}

/** Takes back the owner's access first, which sandboxed code can remove to hide a folder's contents. */
function entriesOf(folder: Buffer): Dirent[] {
  const { mode } = lstatSync(folder);
  if ((mode & 0o700) !== 0o700) chmodSync(folder, mode | 0o700);
  return readdirSync(folder, { withFileTypes: true, encoding: 'latin1' });
}

import { chmodSync, type Dirent, lstatSync, readdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { FoundryError, systemCode } from '../../platform/errors.ts';
import { ifPresent, readText } from '../../platform/files.ts';
import { holds, realPath } from './paths.ts';

/** Enough for `git status` and `git log`. `config` is left out: a remote's address may hold a token. */
const sharedParts = ['HEAD', 'objects', 'refs', 'packed-refs', 'reftable', 'shallow', 'info'];
const ownParts = ['HEAD', 'commondir', 'gitdir', 'index', 'reftable'];

/** Where the `.git` file in `folder` leads, when it has one. */
function linkedGitFolder(folder: string): string | undefined {
  const link = readText(join(folder, '.git'))?.match(/^gitdir: (.+)/)?.[1];
  return link && realPath(resolve(folder, link));
}

/** What git needs to read outside a linked worktree. */
export function gitPaths(workspace: string): string[] {
  if (!lstatSync(join(workspace, '.git'), { throwIfNoEntry: false })) {
    const message = `${workspace} is not the top of a git work tree, so sandboxed code could make it one.`;
    throw new FoundryError('VALIDATION_ERROR', message, 'Run `git init` there first.');
  }

  const own = linkedGitFolder(workspace);
  if (!own) return [];

  const shared = resolve(own, readText(join(own, 'commondir'))?.trim() ?? '.');
  return [...sharedParts.map((part) => join(shared, part)), ...ownParts.map((part) => join(own, part))];
}

/**
 * Removes each `.git` below the top of the workspace, but for the links of its real submodules. Git treats
 * such a folder as a submodule, and `git status` outside would run what its config names.
 */
export function removeNestedRepositories(workspace: string): void {
  const modules = join(linkedGitFolder(workspace) ?? join(workspace, '.git'), 'modules');
  const pending = [Buffer.from(workspace)];
  const planted: Buffer[] = [];

  // Names stay bytes, or a folder whose name is not UTF-8 could not be entered.
  for (let folder = pending.pop(); folder; folder = pending.pop()) {
    for (const entry of entriesOf(folder)) {
      const isGit = entry.name.toLowerCase() === '.git';
      if (isGit ? String(folder) === workspace : !entry.isDirectory()) continue;

      const path = Buffer.concat([folder, Buffer.from('/'), Buffer.from(entry.name, 'latin1')]);
      const isSubmodule = entry.isFile() && holds(modules, linkedGitFolder(String(folder)) ?? '');

      if (entry.isDirectory()) pending.push(path);
      if (isGit && !isSubmodule) planted.push(path);
    }
  }

  for (const path of planted) rmSync(path, { recursive: true, force: true });
}

/** Takes back the owner's access first, which sandboxed code can remove to hide a folder's contents. */
function entriesOf(folder: Buffer): Dirent[] {
  const read = (): Dirent[] => {
    const { mode } = lstatSync(folder);
    if ((mode & 0o700) !== 0o700) chmodSync(folder, mode | 0o700);
    return readdirSync(folder, { withFileTypes: true, encoding: 'latin1' });
  };

  try {
    return ifPresent(read) ?? [];
  } catch (error) {
    // Git cannot open so long a path either, and stopping here would leave the rest unswept.
    if (systemCode(error) === 'ENAMETOOLONG') return [];
    throw error;
  }
}

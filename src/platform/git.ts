import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { checkoutTop } from './checkout.ts';
import { FoundryError } from './errors.ts';
import { isFile } from './files.ts';
import { type Captured, type CaptureOptions, capture, type Environment, findProgram } from './programs.ts';
import { clip } from './text.ts';

export interface Folder {
  root: string;
  env: Environment;
}

export type GitOptions = Partial<Omit<CaptureOptions, 'cwd'>>;

/** Dependency and build folders, left out where there is no repository to say what is ignored. */
export const generatedFolders = ['node_modules', 'target', 'build', 'dist', '__pycache__', 'venv'];

const mostWalked = 100_000;

export function isRepository({ root, env }: Folder): boolean {
  return checkoutTop(root) !== undefined && findProgram('git', env) !== undefined;
}

export function hasSubmodules({ root }: Folder): boolean {
  return isFile(join(root, '.gitmodules'));
}

/** Reads must not take the index lock from under the user, and paths are wanted as they are. */
export const gitFlags = ['--no-optional-locks', '-c', 'core.quotePath=false', '-c', 'color.ui=false'];

/** Runs git in the project. `options.env` adds to the project's environment. */
export function tryGit({ root, env }: Folder, args: string[], options: GitOptions = {}): Promise<Captured> {
  return capture('git', [...gitFlags, ...args], { ...options, cwd: root, env: { ...env, ...options.env } });
}

/** Runs git and returns its output; a failure is an error. */
export async function git(folder: Folder, args: string[], options?: GitOptions): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(folder, args, options);
  if (exitCode === 0) return stdout;

  const message = `git ${args[0]} failed: ${clip(stderr.trim(), 1_000)}`;
  throw new FoundryError('UNAVAILABLE', message, 'Fix what git reports, then retry.');
}

/**
 * The project's files, tracked or not, without the ignored ones. A tracked file may be gone from disk.
 * `hints` are pathspecs that let git skip the rest; the caller must still filter what it gets.
 */
export async function listFiles(folder: Folder, hints: string[] = []): Promise<string[]> {
  if (!isRepository(folder)) return walk(folder.root);

  const listing = await git(folder, [
    'ls-files',
    '-z',
    '--cached',
    '--others',
    '--exclude-standard',
    '--',
    ...hints,
  ]);
  const nested = hasSubmodules(folder)
    ? await git(folder, ['ls-files', '-z', '--recurse-submodules', '--', ...hints])
    : '';
  return [...new Set((listing + nested).split('\0'))].filter((path) => path !== '');
}

/** A client may start the server in a home folder or at `/`, so the walk is bounded. */
export async function walk(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];

  for (const folder of folders) {
    // A folder that cannot be read has no files to offer.
    for (const entry of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) files.push(path);
      else if (!entry.name.startsWith('.') && !generatedFolders.includes(entry.name)) folders.push(path);
    }

    if (files.length + folders.length > mostWalked) {
      const message = `${root} is not a git repository, and has more than ${mostWalked} files.`;
      throw new FoundryError(
        'LIMIT_EXCEEDED',
        message,
        "Point --root at the project's folder, or run git init there.",
      );
    }
  }
  return files.sort();
}

import { existsSync, realpathSync } from 'node:fs';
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

/** The project's repository, or one of its submodules. */
export interface Checkout extends Folder {
  /** What comes before its own paths to make them the project's. */
  prefix: string;
  parent?: Checkout;
}

export type GitOptions = Partial<Omit<CaptureOptions, 'cwd'>>;

/** Dependency and build folders, left out where there is no repository to say what is ignored. */
export const generatedFolders = ['node_modules', 'target', 'build', 'dist', '__pycache__', 'venv'];

const mostWalked = 100_000;

export function isRepository({ root, env }: Folder): boolean {
  return checkoutTop(root) !== undefined && findProgram('git', env) !== undefined;
}

export function requireGit({ env }: Folder): void {
  if (findProgram('git', env)) return;
  throw new FoundryError('UNAVAILABLE', 'git is not on PATH.', 'Install it: https://git-scm.com/downloads');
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

/** A project inside a folder that an outer repository ignores would look empty to git, whatever it holds. */
export async function isSeenByGit(folder: Folder): Promise<boolean> {
  if (!isRepository(folder)) return false;
  return (
    checkoutTop(folder.root) === folder.root || (await tryGit(folder, ['check-ignore', '.'])).exitCode === 1
  );
}

async function withSubmodules(parent: Checkout, signal?: AbortSignal): Promise<Checkout[]> {
  if (!isFile(join(checkoutTop(parent.root) ?? parent.root, '.gitmodules'))) return [parent];

  const index = await git(parent, ['ls-files', '-z', '--stage'], { signal });
  const links = index.split('\0').filter((row) => row.startsWith('160000 '));
  const paths = new Set(links.map((row) => row.slice(row.indexOf('\t') + 1)));

  const nested = [...paths]
    .map((path) => ({
      root: join(parent.root, path),
      env: parent.env,
      prefix: `${parent.prefix}${path}/`,
      parent,
    }))
    .filter(({ root }) => existsSync(join(root, '.git')) && realpathSync.native(root) === root)
    .map((checkout) => withSubmodules(checkout, signal));
  return [parent, ...(await Promise.all(nested)).flat()];
}

/**
 * The repository and its submodules, or none where git does not see the project. Each must be asked on its
 * own, because `--recurse-submodules` leaves out their untracked files.
 */
export async function checkoutsOf({ root, env }: Folder, signal?: AbortSignal): Promise<Checkout[]> {
  return (await isSeenByGit({ root, env })) ? withSubmodules({ root, env, prefix: '' }, signal) : [];
}

/**
 * The project's files, tracked or not, without the ignored ones. A tracked file may be gone from disk.
 * `folders`, in lower case and ending in a slash, let git skip the rest; the caller must still filter.
 */
export async function listFiles(project: Folder, folders = ['']): Promise<string[]> {
  const checkouts = await checkoutsOf(project);
  if (checkouts.length === 0) return walk(project.root);

  const lists = await Promise.all(checkouts.map((checkout) => filesIn(checkout, folders)));
  return [...new Set(lists.flat())];
}

async function filesIn(checkout: Checkout, folders: string[]): Promise<string[]> {
  const prefix = checkout.prefix.toLowerCase();
  const hints = folders
    .filter((folder) => folder.startsWith(prefix) || prefix.startsWith(folder))
    .map((folder) => `:(icase,literal)${folder.slice(prefix.length)}`);
  if (hints.length === 0) return [];

  const listing = await git(checkout, ['ls-files', '-zco', '--exclude-standard', '--', ...hints]);
  return listing
    .split('\0')
    .slice(0, -1)
    .map((path) => checkout.prefix + path);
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

/** The id of what `name` names, or undefined when there is no such thing. */
export async function revisionOf(
  folder: Folder,
  name: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const { stdout } = await tryGit(folder, ['rev-parse', '--verify', '--quiet', name], { signal });
  return stdout.trim() || undefined;
}

export async function headCommit(folder: Folder): Promise<string | undefined> {
  return isRepository(folder) ? revisionOf(folder, 'HEAD') : undefined;
}

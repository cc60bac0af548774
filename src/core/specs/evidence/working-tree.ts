import { createHash } from 'node:crypto';
import { createReadStream, existsSync, lstatSync, readlinkSync, type Stats } from 'node:fs';
import { join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { checkoutTop } from '../../../platform/checkout.ts';
import { ifPresent } from '../../../platform/files.ts';
import { type Folder, git, isSeenByGit, walk } from '../../../platform/git.ts';
import type { Project } from '../../project.ts';
import { ownFileTest } from '../location.ts';

export interface WorkingTree {
  /** Depends on content alone: staging, committing and touching files leave it as it is. */
  hash: string;
  /** What stands for each file's content, by path. */
  files: Map<string, string>;
  /** The files within submodules, each of which is one entry of `files`. */
  nested?: string[];
  /** Without git, folders are left out by their names alone, and may hold sources. */
  isGuessed?: boolean;
}

type PathTest = (path: string) => boolean;

const patience = { timeoutMs: 300_000 };

function modeOf({ mode }: Stats): string {
  return mode & 0o100 ? '100755' : '100644';
}

/** As git would store them, so that a file's entry is the same before and after it is staged. */
async function blobIds(folder: Folder, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];

  const top = checkoutTop(folder.root) ?? folder.root;
  const lines = paths.map((path) => `"${relative(top, join(folder.root, path)).replace(/["\\]/g, '\\$&')}"`);
  const input = lines.map((line) => `${line.replaceAll('\n', '\\n')}\n`).join('');
  return (
    await git({ ...folder, root: top }, ['hash-object', '--stdin-paths'], { ...patience, input })
  ).split('\n');
}

async function contentIds({ root }: Folder, paths: string[]): Promise<string[]> {
  const ids: string[] = [];

  for (const path of paths) {
    const hash = createHash('sha256');
    await pipeline(createReadStream(join(root, path)), hash);
    ids.push(hash.digest('hex'));
  }
  return ids;
}

/** Fills `files` with what the index vouches for, and returns the paths that must be read from disk. */
async function readIndex(folder: Folder, files: Map<string, string>): Promise<string[]> {
  const [staged, changed] = await Promise.all([
    git(folder, ['ls-files', '-z', '--stage', '-v'], patience),
    git(folder, ['ls-files', '-z', '--modified', '--others', '--exclude-standard'], patience),
  ]);
  const doubtful = changed.split('\0').map((path) => path.replace(/\/$/, ''));

  for (const line of staged.split('\0')) {
    const tab = line.indexOf('\t');
    const path = line.slice(tab + 1);

    // Git does not look at files marked unchanged or sparse, nor into submodules.
    if (line.startsWith('H 100')) files.set(path, line.slice(2, tab - 2));
    else doubtful.push(path);
  }
  return doubtful;
}

function pathsIn({ files, nested = [] }: WorkingTree): string[] {
  return [...files.keys(), ...nested];
}

async function snapshot(folder: Folder, isLeftOut: PathTest): Promise<WorkingTree> {
  const files = new Map<string, string>();
  const usesGit = await isSeenByGit(folder);
  const regular = new Map<string, string>();
  const nested: string[][] = [];

  for (const path of new Set(usesGit ? await readIndex(folder, files) : await walk(folder.root))) {
    const root = join(folder.root, path);
    const entry = path && !isLeftOut(path) ? ifPresent(() => lstatSync(root)) : undefined;
    files.delete(path);

    if (entry?.isFile()) regular.set(path, modeOf(entry));
    else if (entry?.isSymbolicLink()) files.set(path, `link ${readlinkSync(root)}`);
    else if (entry?.isDirectory() && existsSync(join(root, '.git'))) {
      const inner = await snapshot({ env: folder.env, root }, () => false);
      files.set(path, inner.hash);
      nested.push(pathsIn(inner).map((name) => join(path, name)));
    }
  }

  const ids = await (usesGit ? blobIds : contentIds)({ root: folder.root, env: folder.env }, [
    ...regular.keys(),
  ]);
  for (const [index, [path, mode]] of [...regular].entries()) files.set(path, `${mode} ${ids[index]}`);
  for (const path of files.keys()) if (isLeftOut(path)) files.delete(path);

  const listing = [...files.keys()].sort().map((path) => `${path}\0${files.get(path)}\0`);
  const hash = createHash('sha256').update(listing.join('')).digest('hex').slice(0, 32);
  return { hash, files, nested: nested.flat(), isGuessed: !usesGit };
}

/** The project's files as they are now, less ignored ones and Foundry's own. It writes nothing, to git or disk. */
export function workingTree(project: Project): Promise<WorkingTree> {
  return snapshot(project, ownFileTest(project));
}

export function changedBetween(before: WorkingTree, after: WorkingTree): string[] {
  const paths = new Set([...before.files.keys(), ...after.files.keys()]);
  return [...paths].filter((path) => before.files.get(path) !== after.files.get(path));
}

/** The files written since `time`, whatever they hold now. Unlike a modification time, a change time cannot be set back. */
export function writtenSince({ root }: Project, tree: WorkingTree, time: number): string[] {
  return pathsIn(tree).filter((path) => {
    const entry = ifPresent(() => lstatSync(`${root}/${path}`));
    return entry && !entry.isDirectory() && entry.ctimeMs > time;
  });
}

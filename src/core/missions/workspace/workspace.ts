import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { readBytes } from '../../../platform/files.ts';
import { type Folder, git } from '../../../platform/git.ts';
import { removeNestedRepositories } from '../../sandbox/git-guard.ts';

export interface Patch {
  files: string[];
  /** Only its start, if it is very long. */
  diff: string;
}

const diffBytes = 1_000_000;

function pathsIn(listing: string): string[] {
  return listing.split('\0').filter(Boolean);
}

/** An agent CLI, or code without a sandbox, can write what the user's own git would obey here later. */
export function disarm(top: string, gitFolder: string): void {
  if (!lstatSync(top, { throwIfNoEntry: false })?.isDirectory()) return;

  const pointer = join(top, '.git');
  rmSync(pointer, { recursive: true, force: true });
  writeFileSync(pointer, `gitdir: ${gitFolder}\n`);
  removeNestedRepositories(top);
}

/** The checkout of a mission's branch. Its index holds the patch that is being considered. */
export class Workspace {
  /** The project's place in the checkout, which is below the top when the project is part of a repository. */
  readonly root: string;

  private discarding?: Promise<void>;

  constructor(
    readonly checkout: Folder,
    readonly gitFolder: string,
    subfolder = '',
  ) {
    this.root = join(checkout.root, subfolder);
    mkdirSync(this.root, { recursive: true });
  }

  /** For git commands that take and give paths from `root`. */
  get folder(): Folder {
    return { root: this.root, env: this.checkout.env };
  }

  async files(): Promise<string[]> {
    return pathsIn(await git(this.folder, ['ls-files', '-z']));
  }

  /** Adds every change to the patch. */
  async stage(): Promise<void> {
    this.disarm();
    await git(this.checkout, ['add', '--all']);
  }

  async patch(): Promise<Patch> {
    await this.stage();

    const options = ['diff', '--cached', '--no-renames', '--no-ext-diff', '--no-textconv', '--no-color'];
    const diffFile = join(this.gitFolder, 'mission.diff');
    const [names] = await Promise.all([
      git(this.checkout, [...options, '--name-only', '-z']),
      git(this.checkout, [...options, '--src-prefix=a/', '--dst-prefix=b/', `--output=${diffFile}`]),
    ]);

    const diff = readBytes(diffFile, 0, diffBytes).toString();
    rmSync(diffFile);
    return { files: this.fromRoot(names), diff };
  }

  /** The files that the branch has added since `commit`, or those that it has changed or deleted. */
  async changedSince(commit: string, how: 'added' | 'rewritten'): Promise<string[]> {
    const options = ['--name-only', '-z', '--no-renames', `--diff-filter=${how === 'added' ? 'A' : 'a'}`];
    return this.fromRoot(await git(this.checkout, ['diff', ...options, commit, 'HEAD', '--']));
  }

  textAt(commit: string, path: string): Promise<string> {
    return git(this.folder, ['cat-file', 'blob', `${commit}:./${path}`]);
  }

  async head(): Promise<string> {
    return (await git(this.checkout, ['rev-parse', 'HEAD'])).trim();
  }

  /** Makes the patch that leads back to `commit`. */
  async stageCommit(commit: string): Promise<void> {
    await git(this.checkout, ['read-tree', '-u', '--reset', commit]);
  }

  /** The tracked files that differ from the patch. */
  async disturbed(): Promise<string[]> {
    this.disarm();
    return this.fromRoot(
      await git(this.checkout, ['diff', '--name-only', '-z', '--no-ext-diff', '--no-textconv']),
    );
  }

  /** Removes the files that are in neither the branch nor the patch, except ignored ones. */
  async removeStrays(): Promise<void> {
    this.disarm();
    await git(this.checkout, ['clean', '-ffdq']);
  }

  /** Leaves exactly the branch and the patch, so that a check cannot pass on a file that is not committed. */
  async scrub(): Promise<void> {
    this.disarm();
    await git(this.checkout, ['clean', '-ffdxq']);
    await git(this.checkout, ['checkout-index', '--all', '--force', '--index']);
  }

  /** Tasks that start together share one run, since git locks the index. */
  discardPatch(): Promise<void> {
    this.discarding ??= this.reset().finally(() => {
      this.discarding = undefined;
    });
    return this.discarding;
  }

  async commit(message: string): Promise<string> {
    await git(this.checkout, ['commit', '--quiet', '--no-verify', '--file=-'], { input: message });
    return this.head();
  }

  disarm(): void {
    disarm(this.checkout.root, this.gitFolder);
  }

  private async reset(): Promise<void> {
    this.disarm();
    await git(this.checkout, ['reset', '--hard', '--quiet']);
    await git(this.checkout, ['clean', '-ffdxq']);
  }

  private fromRoot(listing: string): string[] {
    return pathsIn(listing).map((path) => relative(this.root, join(this.checkout.root, path)));
  }
}

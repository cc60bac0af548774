import { relative } from 'node:path';
import { type Checkout, git, revisionOf, tryGit } from '../../platform/git.ts';

export interface ChangedFile {
  path: string;
  checkout: Checkout;
  /** The commit of that checkout from which it differs. None before the first. */
  base?: string;
}

/** For a submodule, the commit that its parent's has recorded. */
async function baseOf(
  checkout: Checkout,
  revision: string,
  signal?: AbortSignal,
): Promise<string | undefined> {
  const verify = (folder: Checkout, name: string): Promise<string | undefined> =>
    revisionOf(folder, name, signal);

  const { parent, root } = checkout;
  if (!parent) return verify(checkout, revision);

  const above = await baseOf(parent, revision, signal);
  const recorded = above && (await verify(parent, `${above}:./${relative(parent.root, root)}`));
  return (recorded && (await verify(checkout, `${recorded}^{commit}`))) || verify(checkout, 'HEAD');
}

/** What differs in one checkout from the project's `revision`, untracked files included. */
export async function changedFiles(
  checkout: Checkout,
  revision: string,
  signal?: AbortSignal,
): Promise<ChangedFile[]> {
  const base = await baseOf(checkout, revision, signal);
  const tracked = base
    ? ['diff', '--name-only', '-z', '--no-renames', '--relative', base, '--']
    : ['ls-files', '-z'];
  const lists = await Promise.all([
    git(checkout, tracked, { signal }),
    git(checkout, ['ls-files', '-zo', '--exclude-standard'], { signal }),
  ]);

  const paths = [...new Set(lists.join('').split('\0'))].filter((path) => path !== '').sort();
  return paths.map((path) => ({ path: checkout.prefix + path, checkout, base }));
}

export async function textBefore(
  { path, checkout, base }: ChangedFile,
  signal?: AbortSignal,
): Promise<string> {
  if (!base) return '';

  const blob = `${base}:./${path.slice(checkout.prefix.length)}`;
  return (await tryGit(checkout, ['cat-file', 'blob', blob], { signal })).stdout;
}

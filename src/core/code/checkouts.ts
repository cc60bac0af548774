import { join } from 'node:path';
import { type Folder, git, hasSubmodules } from '../../platform/git.ts';
import { statsOf } from './file-version.ts';

/** The project's repository, or one of its submodules. */
export interface Checkout extends Folder {
  /** What comes before its own paths to make them the project's. */
  prefix: string;
  parent?: Checkout;
}

async function withSubmodules(parent: Checkout, signal: AbortSignal): Promise<Checkout[]> {
  if (!hasSubmodules(parent)) return [parent];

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
    .filter(({ root }) => statsOf(root)?.isDirectory() && statsOf(join(root, '.git')))
    .map((checkout) => withSubmodules(checkout, signal));
  return [parent, ...(await Promise.all(nested)).flat()];
}

/** Each is asked on its own, because `--recurse-submodules` leaves out their untracked files. */
export function checkoutsOf({ root, env }: Folder, signal: AbortSignal): Promise<Checkout[]> {
  return withSubmodules({ root, env, prefix: '' }, signal);
}

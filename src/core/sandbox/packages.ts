import { existsSync, lstatSync, mkdirSync, readlinkSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { git, isRepository } from '../../platform/git.ts';
import type { Environment } from '../../platform/programs.ts';
import { namesIn, outermost, realPath } from './paths.ts';

const packageFolders = ['node_modules', 'bower_components', 'vendor', 'deps', '__pypackages__', '.pixi'];

/** Python and conda environments go by any name. */
const environmentMarks = ['pyvenv.cfg', 'conda-meta'];

/** A folder of installed packages in the user's checkout, and its place in the workspace. */
export interface Loan {
  source: string;
  target: string;
}

function holdsPackages(folder: string): boolean {
  const isMarked = environmentMarks.some((mark) => existsSync(join(folder, mark)));
  return isMarked || (packageFolders.includes(basename(folder)) && namesIn(folder).length > 0);
}

/** Sandboxed code may have left a link there, and a mount or a write would follow it. */
function isPlainPlace(target: string): boolean {
  const existing = lstatSync(target, { throwIfNoEntry: false });
  return existing === undefined || existing.isDirectory();
}

/** The ignored package folders of `checkout`, which a new worktree lacks. */
export async function packageLoans(checkout: string, workspace: string, env: Environment): Promise<Loan[]> {
  const folder = { root: checkout, env };
  if (checkout === workspace || !isRepository(folder)) return [];

  const listing = await git(
    folder,
    'ls-files -z --others --ignored --exclude-standard --directory'.split(' '),
  );
  const paths = listing.split('\0').map((path) => path.replace(/\/$/, ''));

  return outermost(paths.filter((path) => path !== '' && holdsPackages(join(checkout, path))))
    .map((path) => ({ source: join(checkout, path), target: join(workspace, path) }))
    .filter(({ target }) => realPath(dirname(target)) === dirname(target) && isPlainPlace(target));
}

/**
 * Lends packages where nothing can be mounted. The target is a real folder, because the pattern
 * `node_modules/` does not ignore a link. Links are copied, so a monorepo's lead to the workspace's code.
 */
export function linkPackages({ source, target }: Loan): void {
  if (namesIn(target).length > 0) return;
  mkdirSync(target, { recursive: true });

  for (const name of namesIn(source)) {
    const entry = { source: join(source, name), target: join(target, name) };

    if (lstatSync(entry.source).isSymbolicLink()) symlinkSync(readlinkSync(entry.source), entry.target);
    else if (name.startsWith('@')) linkPackages(entry);
    else symlinkSync(entry.source, entry.target);
  }
}

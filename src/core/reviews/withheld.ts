import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holdsCredentials } from '../../platform/credential-files.ts';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent } from '../../platform/files.ts';
import { isRepository, tryGit } from '../../platform/git.ts';
import { clip } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { placesOf, within } from './planned-files.ts';

/** Git's own listing leaves in a file that is ignored but was committed all the same. */
async function ignoredAmong(project: Project, paths: string[]): Promise<Set<string>> {
  if (paths.length === 0 || !isRepository(project)) return new Set();

  // Git will not judge a path whose folder has become a link, so such a one counts as ignored.
  const isLink = (folder: string): boolean =>
    ifPresent(() => lstatSync(join(project.root, folder)))?.isSymbolicLink() === true;
  const isBeyondLink = within([...new Set(paths.flatMap((path) => placesOf(path).slice(1)))].filter(isLink));
  const unjudged = new Set(paths.filter((path) => isBeyondLink(dirname(path))));

  const input = paths
    .filter((path) => !unjudged.has(path))
    .map((path) => `./${path}\0`)
    .join('');
  const args = ['check-ignore', '--no-index', '--stdin', '-z'];
  const { exitCode, stdout, stderr } = await tryGit(project, args, { input });
  if (exitCode <= 1)
    return new Set([...stdout.split('\0').map((path) => path.slice('./'.length)), ...unjudged]);

  const message = `git cannot say which files are ignored, so nothing was sent: ${clip(stderr.trim(), 500)}`;
  throw new FoundryError('UNAVAILABLE', message, 'Fix what git reports, then retry.');
}

/** The paths that are never sent: ignored files, and files of credentials. */
export async function withheldAmong(project: Project, paths: string[]): Promise<Set<string>> {
  const ignored = await ignoredAmong(project, paths);
  return new Set(paths.filter((path) => ignored.has(path) || holdsCredentials(path)));
}

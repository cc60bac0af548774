import { resolve } from 'node:path';
import { addMissingLines } from '../../platform/add-lines.ts';
import { git, isRepository, tryGit } from '../../platform/git.ts';
import type { Project } from '../project.ts';

/** Has this clone alone ignore a file, and says whether git now does. It never ignores one that it tracks. */
export async function excludeFromGit(project: Project, file: string): Promise<boolean> {
  if (!isRepository(project) || (await git(project, ['ls-files', '--', file]))) return false;

  const isIgnored = async (): Promise<boolean> =>
    (await tryGit(project, ['check-ignore', file])).exitCode === 0;
  if (await isIgnored()) return true;

  const places = await git(project, ['rev-parse', '--git-path', 'info/exclude', '--show-prefix']);
  const [exclude = '', prefix = ''] = places.split('\n');
  addMissingLines(resolve(project.root, exclude), [`/${prefix.replace(/[\\*?[]/g, '\\$&')}${file}`]);
  return isIgnored();
}

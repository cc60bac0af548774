import { addMissingLines } from '../../platform/add-lines.ts';
import { resolveInside } from '../../platform/files.ts';
import { git, isRepository, tryGit } from '../../platform/git.ts';
import { listSome } from '../../platform/text.ts';
import type { Project } from '../project.ts';

/** Output that git sees would pass for source, and would void the evidence of the check that wrote it. */
export async function ignoreOutput(project: Project, patterns: string[]): Promise<string[]> {
  if (!isRepository(project)) return [];

  const wanted: string[] = [];
  for (const pattern of patterns) {
    const folder = pattern.replace(/^\//, '');
    const isVisible = (await tryGit(project, ['check-ignore', folder])).exitCode === 1;
    if (isVisible && !(await git(project, ['ls-files', '--', folder]))) wanted.push(pattern);
  }
  if (wanted.length === 0) return [];

  const added = addMissingLines(resolveInside(project.root, '.gitignore'), wanted);
  return added.length > 0 ? [`.gitignore: added ${listSome(added, 5)}, which the recipes write`] : [];
}

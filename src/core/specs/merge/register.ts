import { join, relative } from 'node:path';
import { addMissingLines } from '../../../platform/add-lines.ts';
import { isInside, resolveInside } from '../../../platform/files.ts';
import { git, isRepository, tryGit } from '../../../platform/git.ts';
import { shellLine } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { folders } from '../format.ts';
import { specsFolder } from '../location.ts';

const driver = 'foundry-spec';

function addAttributes({ root }: Project, specs: string): string[] {
  const file = resolveInside(root, '.gitattributes');
  const lines = folders
    .map((folder) => join(relative(root, specs), folder, '*.json'))
    .map((pattern) => `${/\s/.test(pattern) ? JSON.stringify(pattern) : pattern} merge=${driver}`);

  return addMissingLines(file, lines).length > 0 ? [`.gitattributes: specs merge through ${driver}`] : [];
}

/** Git does not carry its configuration between clones, so each needs this once. Returns what it changed. */
export async function registerMergeDriver(project: Project): Promise<string[]> {
  const specs = specsFolder(project);
  if (!isRepository(project) || !isInside(project.root, specs)) return [];

  const key = `merge.${driver}.driver`;
  const command = `${shellLine(project.surroundings.command)} --toolsets specs merge_spec %O %A %B`;
  const changes = addAttributes(project, specs);
  if ((await tryGit(project, ['config', '--local', '--get', key])).stdout.trim() === command) return changes;

  await git(project, ['config', '--local', key, command]);
  return [...changes, `git config: registered the merge driver ${driver}`];
}

import { join, relative } from 'node:path';
import { isInside, readText, resolveInside } from '../../../platform/files.ts';
import { git, isRepository, tryGit } from '../../../platform/git.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import { shellLine } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { folders } from '../format.ts';
import { specsFolder } from '../location.ts';

const driver = 'foundry-spec';

function addAttributes({ root }: Project, specs: string): string[] {
  const file = resolveInside(root, '.gitattributes');
  const text = readText(file) ?? '';
  const present = text.split('\n').map((line) => line.trim());

  const missing = folders
    .map((folder) => join(relative(root, specs), folder, '*.json'))
    .map((pattern) => `${/\s/.test(pattern) ? JSON.stringify(pattern) : pattern} merge=${driver}`)
    .filter((line) => !present.includes(line));
  if (missing.length === 0) return [];

  replaceFile(file, `${text}${/[^\n]$/.test(text) ? '\n' : ''}${missing.join('\n')}\n`);
  return [`.gitattributes: specs merge through ${driver}`];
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

import { join, relative } from 'node:path';
import { addMissingLines } from '../../platform/add-lines.ts';
import { isInside, resolveInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import { folders } from '../specs/format.ts';
import { backupsFolder, specsFolder } from '../specs/location.ts';
import { type Files, filesOf } from './systems/step.ts';

/** Other tools bring Prettier into `node_modules`, so its being there says nothing. */
function usesPrettier({ read, list }: Files): boolean {
  return (
    list('.').some((name) => /^(?:\.prettier(?:ignore|rc)|prettier\.config\.)/.test(name)) ||
    ['package.json', '.pre-commit-config.yaml'].some((path) => read(path)?.includes('prettier'))
  );
}

/** Prettier reads no `.gitignore` below the top, so the JSON that Foundry writes would fail the project's lint. */
export function hideFromPrettier(project: Project, clientFiles: string[]): string[] {
  const { root } = project;
  if (!usesPrettier(filesOf(root))) return [];

  const specs = specsFolder(project);
  const plans = isInside(root, specs) ? [...folders, backupsFolder] : [];
  const paths = [
    ...clientFiles,
    '.foundry/',
    ...plans.map((folder) => `${join(relative(root, specs), folder)}/`),
  ];

  const lines = paths.map((path) => `/${path}`);
  const added = addMissingLines(resolveInside(root, '.prettierignore'), lines);
  return added.length > 0 ? ['.prettierignore: added the files that Foundry writes'] : [];
}

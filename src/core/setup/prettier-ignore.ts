import { existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { addMissingLines } from '../../platform/add-lines.ts';
import { isInside, readText, resolveInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import { folders } from '../specs/format.ts';
import { backupsFolder, specsFolder } from '../specs/location.ts';

function usesPrettier(root: string): boolean {
  return (
    ['.prettierignore', 'node_modules/prettier'].some((path) => existsSync(join(root, path))) ||
    ['package.json', '.pre-commit-config.yaml'].some((path) =>
      readText(join(root, path))?.includes('prettier'),
    )
  );
}

/** Prettier reads no `.gitignore` below the top, so the JSON that Foundry writes would fail the project's lint. */
export function hideFromPrettier(project: Project, clientFiles: string[]): string[] {
  const { root } = project;
  if (!usesPrettier(root)) return [];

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

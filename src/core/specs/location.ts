import { realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ifPresent, resolveInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';
import { folders } from './format.ts';

export const backupsFolder = '.backups';

/** The real path of the folder of specs. Only the user may put it outside the project. */
export function specsFolder(project: Project): string {
  const { specs_dir } = project.settings;
  const source = project.settingLayers.find(({ values }) => values.has('specs_dir'))?.source ?? 'project';
  const path =
    source === 'project' ? resolveInside(project.root, specs_dir) : resolve(project.root, specs_dir);

  return ifPresent(() => realpathSync.native(path)) ?? path;
}

/** Tells plans, memory and local state from the project's work. */
export function ownFileTest(project: Project): (path: string) => boolean {
  const specs = relative(project.root, specsFolder(project));
  const homes = folders.map((folder) => join(specs, folder));
  const backups = `${join(specs, backupsFolder)}/`;

  const isSpec = (path: string): boolean => /\.json(\.\d+\.tmp)?$/.test(basename(path));
  return (path) =>
    path.startsWith('.foundry/') ||
    (path.startsWith(specs) && (path.startsWith(backups) || (homes.includes(dirname(path)) && isSpec(path))));
}

import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { ifPresent, resolveInside } from '../../platform/files.ts';
import type { Project } from '../project.ts';

export const backupsFolder = '.backups';

/** The real path of the folder of specs. Only the user may put it outside the project. */
export function specsFolder(project: Project): string {
  const { specs_dir } = project.settings;
  const source = project.settingLayers.find(({ values }) => values.has('specs_dir'))?.source ?? 'project';
  const path =
    source === 'project' ? resolveInside(project.root, specs_dir) : resolve(project.root, specs_dir);

  return ifPresent(() => realpathSync.native(path)) ?? path;
}

import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { FoundryError } from '../../platform/errors.ts';
import { ifPresent, isFile, resolveInside } from '../../platform/files.ts';
import { generatedFolders } from '../../platform/git.ts';
import { quoted } from '../../platform/text.ts';
import type { Mission } from './mission.ts';

/** `artifacts` holds what the departments wrote about the work, and `workspace` the branch's files. */
export const areas = ['artifacts', 'workspace'] as const;
export type Area = (typeof areas)[number];

function filesUnder(folder: string): string[] {
  return (ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? []).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === '.git') return [];
    if (entry.isDirectory()) return generatedFolders.includes(entry.name) ? [] : filesUnder(path);
    return entry.isFile() ? [path] : [];
  });
}

/** The plain files of an area, without links and build output. */
export function missionFiles(mission: Mission, area: Area): string[] {
  return filesUnder(mission[area])
    .map((path) => relative(mission[area], path))
    .sort();
}

/** The absolute path of one file, refused if it leaves its area by path or by link. */
export function missionFile(mission: Mission, area: Area, path: string): string {
  const file = resolveInside(mission[area], path);
  if (isFile(file)) return file;

  throw new FoundryError('NOT_FOUND', `${mission.id} has no file ${quoted(path)}.`, 'List its files first.');
}

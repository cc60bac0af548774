import { copyFileSync, linkSync, readdirSync, realpathSync, rmSync, unlink } from 'node:fs';
import { join } from 'node:path';
import { makeFolder } from '../../platform/files.ts';
import { makeIgnoredFolder } from '../../platform/ignored-folder.ts';
import { backupsFolder } from './location.ts';

const kept = 10;

/** A folder under `.backups`, which git ignores, created if need be. */
export function ignoredFolder(specs: string, name: string): string {
  makeFolder(specs);
  return makeIgnoredFolder(specs, backupsFolder, name);
}

/** Keeps the file that a save is about to replace, by a link where the disk has them. */
export function backUp(folder: string, file: string, now: string): void {
  const backup = join(folder, `${now.replaceAll(':', '-')}.json`);
  rmSync(backup, { force: true });

  try {
    linkSync(realpathSync.native(file), backup);
  } catch {
    copyFileSync(file, backup);
  }
}

/** Freeing a large file takes milliseconds, which the caller need not wait for. */
export function pruneBackups(folder: string): void {
  const names = readdirSync(folder).filter((name) => /^\d{4}-.*\.json$/.test(name));
  for (const name of names.sort().slice(0, -kept)) unlink(join(folder, name), () => {});
}

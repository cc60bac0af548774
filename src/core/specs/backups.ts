import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { resolveInside } from '../../platform/files.ts';
import { backupsFolder } from './location.ts';

const kept = 10;

/** A folder under `.backups`, which git ignores, created if need be. */
export function ignoredFolder(specs: string, name: string): string {
  const ignoreFile = join(specs, backupsFolder, '.gitignore');
  mkdirSync(specs, { recursive: true });

  const folder = resolveInside(specs, join(backupsFolder, name));
  mkdirSync(folder, { recursive: true });
  if (!existsSync(ignoreFile)) writeFileSync(resolveInside(specs, ignoreFile), '*\n');
  return folder;
}

/** Keeps the version that a save is about to replace. */
export function backUp(specs: string, id: string, bytes: Buffer, now: string): void {
  const folder = ignoredFolder(specs, id);
  const older = readdirSync(folder).filter((name) => /^\d{4}-.*\.json$/.test(name));

  writeFileSync(resolveInside(folder, `${now.replaceAll(':', '-')}.json`), bytes);
  for (const name of older.sort().slice(0, 1 - kept)) rmSync(join(folder, name), { force: true });
}

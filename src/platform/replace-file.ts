import {
  closeSync,
  fchmodSync,
  fsyncSync,
  futimesSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent, makeFolder } from './files.ts';

/** Puts a folder's entries on disk, which a new or renamed file needs in order to survive a power cut. */
export function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

interface Options {
  /** Only what can be made again may skip the sync. */
  durable?: boolean;
  modified?: Date;
  /** Runs at the last moment, when the slow part is done, and throws to leave the file as it is. */
  beforeRename?: () => void;
}

/**
 * Replaces a file so that readers, and a crash, see all of the old content or all of the new.
 * A link stays a link and the file keeps its mode.
 */
export function replaceFile(
  path: string,
  content: string | Uint8Array,
  { durable = true, modified, beforeRename }: Options = {},
): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  const target = (existing && ifPresent(() => realpathSync.native(path))) ?? path;
  const folder = dirname(target);
  const draft = join(folder, `.${basename(target)}.${process.pid}.tmp`);

  if (!existing) makeFolder(folder);
  rmSync(draft, { force: true });

  const descriptor = openSync(draft, 'wx');
  try {
    if (existing) fchmodSync(descriptor, existing.mode);
    writeFileSync(descriptor, content);
    if (modified) futimesSync(descriptor, modified, modified);
    if (durable) fsyncSync(descriptor);
    beforeRename?.();
    renameSync(draft, target);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }

  if (durable) syncFolder(folder);
}

import { lstatSync, type Stats } from 'node:fs';
import { systemCode } from '../../platform/errors.ts';

/** File systems stamp times coarsely, so a file this young could change again and keep its stamp. */
const settlesInMs = 2_500;

export interface FileVersion {
  size: number;
  ino: number;
  mtimeMs: number;
  ctimeMs: number;
  settled: boolean;
}

export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** Take it before reading the file, so that a change in between is noticed next time. */
export function versionOf({ size, ino, mtimeMs, ctimeMs }: Stats): FileVersion {
  return { size, ino, mtimeMs, ctimeMs, settled: Date.now() - ctimeMs > settlesInMs };
}

export function isCurrent(version: FileVersion, { size, ino, mtimeMs, ctimeMs }: Stats): boolean {
  return (
    version.settled &&
    version.ctimeMs === ctimeMs &&
    version.mtimeMs === mtimeMs &&
    version.size === size &&
    version.ino === ino
  );
}

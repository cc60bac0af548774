import { closeSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { FoundryError, systemCode } from './errors.ts';
import { quoted } from './text.ts';

/** The result of `read`, or undefined when what it reads is not there. */
export function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCode(error);
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function isFile(path: string): boolean {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true;
}

/** A UTF-8 file without its byte order mark, or undefined when there is no such file. */
export function readText(path: string): string | undefined {
  return isFile(path) ? ifPresent(() => new TextDecoder().decode(readFileSync(path))) : undefined;
}

/** Up to `length` bytes from `offset`, for files too large to read whole. */
export function readBytes(path: string, offset: number, length: number): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}

function followLinks(path: string): string {
  return ifPresent(() => realpathSync.native(path)) ?? join(followLinks(dirname(path)), basename(path));
}

/** Whether `path`, which need not exist, stays under the real path `root` once its links are followed. */
export function isInside(root: string, path: string): boolean {
  if (path.includes('\0')) return false;
  return relative(root, followLinks(resolve(root, path))).split(sep)[0] !== '..';
}

/** The absolute form of a path that a caller or the repository gave, refused if it leaves `root`. */
export function resolveInside(root: string, path: string): string {
  if (isInside(root, path)) return resolve(root, path);

  throw new FoundryError(
    'OUTSIDE_PROJECT',
    `${quoted(path)} leads outside the project.`,
    'Give a path inside the project that does not go through a link to elsewhere.',
  );
}

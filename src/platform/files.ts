import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { FoundryError, systemCode } from './errors.ts';
import { quoted } from './text.ts';

const absenceCodes = ['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG'];
const largestTextMegabytes = 100;

/** The result of `read`, or undefined when what it reads is not there. */
export function ifPresent<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCode(error);
    if (code && absenceCodes.includes(code)) return undefined;
    throw error;
  }
}

export function isFile(path: string): boolean {
  return ifPresent(() => statSync(path, { throwIfNoEntry: false })?.isFile()) === true;
}

/** Makes a folder and its parents. Node's `recursive` reports a full or read-only disk as ENOENT. */
export function makeFolder(path: string): void {
  if (existsSync(path)) return;

  makeFolder(dirname(path));
  try {
    mkdirSync(path);
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error;
  }
}

/** A UTF-8 file without its byte order mark, or undefined when there is no such file. */
export function readText(path: string, megabytes = largestTextMegabytes): string | undefined {
  const stats = ifPresent(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats?.isFile()) return undefined;

  if (stats.size > megabytes * 2 ** 20) {
    const message = `${path} is larger than ${megabytes} MB.`;
    throw new FoundryError('LIMIT_EXCEEDED', message, 'Shorten it, or move it away.');
  }
  return ifPresent(() => new TextDecoder().decode(readFileSync(path)));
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

/** In one call, since the link may be gone by a second. */
function linkTarget(path: string): string | undefined {
  try {
    return ifPresent(() => readlinkSync(path));
  } catch (error) {
    if (systemCode(error) === 'EINVAL') return undefined;
    throw error;
  }
}

/** The real path of what may not exist. A link to nothing is followed too, since a write through it would be. */
export function followLinks(path: string, hops = 0): string {
  const real = ifPresent(() => realpathSync.native(path));
  if (real) return real;

  const folder = followLinks(dirname(path), hops);
  const target = linkTarget(path);
  if (target === undefined) return join(folder, basename(path));

  // A chain this long is a loop or a trick, and is taken to lead outside.
  return hops < 8 ? followLinks(resolve(folder, target), hops + 1) : sep;
}

/** Whether `path`, which need not exist, stays under the real path `root` once its links are followed. */
export function isInside(root: string, path: string): boolean {
  if (path.includes('\0') || path.length > 4_096) return false;
  return relative(root, followLinks(resolve(root, path))).split(sep)[0] !== '..';
}

/** The absolute form of a path that a caller or the repository gave, refused if it leaves `root`. */
export function resolveInside(root: string, path: string): string {
  if (isInside(root, path)) return resolve(root, path);
  throw outsideProject(path);
}

export function outsideProject(path: string): FoundryError {
  return new FoundryError(
    'OUTSIDE_PROJECT',
    `${quoted(path)} leads outside the project.`,
    'Give a path inside the project that does not go through a link to elsewhere.',
  );
}

import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { systemCode } from '../../platform/errors.ts';

/** Above the largest files that people work with, such as SQLite's amalgamation. */
export const largestSource = 12_000_000;

export type Unread = 'missing' | 'link' | 'unreadable' | 'too large' | 'binary' | 'UTF-16';

/** What a reply says of a file that was not read: nothing, unless a user would not expect the reason. */
export function skipNotes(path: string, reason: Unread | undefined): string[] {
  return reason === 'unreadable' || reason === 'too large' || reason === 'UTF-16'
    ? [`${path} (${reason})`]
    : [];
}

function readOpen(descriptor: number): Buffer | Unread {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) return 'missing';
  if (stats.size > largestSource) return 'too large';

  const room = Buffer.allocUnsafe(stats.size);
  const bytes = room.subarray(0, readSync(descriptor, room));
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'UTF-16';
  return bytes.subarray(0, 8_000).includes(0) ? 'binary' : bytes;
}

/**
 * The bytes of the file at a real path, or why there are none. Links are not followed, so none leads outside.
 * Looking for them costs more than reading, so a run of reads may share the `realFolders` that it has seen.
 */
export function readSource(path: string, realFolders = new Set<string>()): Buffer | Unread {
  const folder = dirname(path);
  let descriptor: number | undefined;

  try {
    if (!realFolders.has(folder) && realpathSync.native(folder) !== folder) return 'link';
    realFolders.add(folder);

    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readOpen(descriptor);
  } catch (error) {
    const code = systemCode(error);
    if (!code) throw error;
    if (code === 'ELOOP') return 'link';
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'unreadable';
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function decodeSource(bytes: Buffer): string {
  const text = new TextDecoder().decode(bytes);
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

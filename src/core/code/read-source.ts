import { readFileSync, realpathSync, statSync } from 'node:fs';
import { systemCode } from '../../platform/errors.ts';

/** Above the largest files that people work with, such as SQLite's amalgamation. */
export const largestSource = 12_000_000;

export type Unread = 'missing' | 'link' | 'unreadable' | 'too large' | 'binary' | 'UTF-16';

/** The reasons that a user would not expect, which replies therefore name. */
export function isSurprising(reason: unknown): boolean {
  return reason === 'unreadable' || reason === 'too large' || reason === 'UTF-16';
}

/** The bytes of the file at a real path, or why there are none. Links are not followed, so none leads outside. */
export function readSource(path: string): Buffer | Unread {
  try {
    if (realpathSync.native(path) !== path) return 'link';

    const stats = statSync(path);
    if (!stats.isFile()) return 'missing';
    if (stats.size > largestSource) return 'too large';

    const bytes = readFileSync(path);
    if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'UTF-16';
    return bytes.subarray(0, 8_000).includes(0) ? 'binary' : bytes;
  } catch (error) {
    const code = systemCode(error);
    if (!code) throw error;
    return code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'unreadable';
  }
}

export function decodeSource(bytes: Buffer): string {
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
}

import { closeSync, constants, fstatSync, openSync, readlinkSync, readSync, realpathSync } from 'node:fs';
import { FoundryError } from './errors.ts';
import { ifPresent, outsideProject, resolveInside } from './files.ts';
import { quoted } from './text.ts';

/** Flags that Node does not name. Linux's takes hold of a file without opening it, be it a pipe or a device. */
const linuxPathOnly = 0o10000000;
const macNoLinksAtAll = 0x20000000;

/** Opens a plain file only if the kernel, at that instant, finds it under `root`. */
function openUnder(root: string, path: string): number | undefined {
  const file = resolveInside(root, path);
  const requireUnderRoot = (real: string): string => {
    if (`${real}/`.startsWith(`${root}/`)) return real;
    throw outsideProject(path);
  };

  if (process.platform === 'darwin') {
    return openSync(requireUnderRoot(realpathSync.native(file)), constants.O_NONBLOCK | macNoLinksAtAll);
  }

  const held = openSync(file, linuxPathOnly);
  try {
    requireUnderRoot(readlinkSync(`/proc/self/fd/${held}`));
    return fstatSync(held).isFile() ? openSync(`/proc/self/fd/${held}`, 'r') : undefined;
  } finally {
    closeSync(held);
  }
}

/**
 * A file under the real path `root`, or undefined when there is none. It is for a folder in which untrusted
 * code may be running, and could swap a link in between `resolveInside` and a read.
 */
export function readInside(root: string, path: string, megabytes: number): Buffer | undefined {
  const descriptor = ifPresent(() => openUnder(root, path));
  if (descriptor === undefined) return undefined;

  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;

    if (stats.size > megabytes * 2 ** 20) {
      const message = `${quoted(path)} is larger than ${megabytes} MB.`;
      throw new FoundryError('LIMIT_EXCEEDED', message, `It is in ${root}.`);
    }
    const bytes = Buffer.allocUnsafe(stats.size);
    return bytes.subarray(0, readSync(descriptor, bytes));
  } finally {
    closeSync(descriptor);
  }
}

import { existsSync, readdirSync, readlinkSync } from 'node:fs';

/** The ids of the processes that work in `folder` or under it, whoever their parent is. Linux only. */
export function processesIn(folder: string) {
  const ids = existsSync('/proc') ? readdirSync('/proc').filter((name) => /^\d+$/.test(name)) : [];

  return ids.filter((id) => {
    try {
      return readlinkSync(`/proc/${id}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
}

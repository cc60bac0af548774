import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, resolveInside } from './files.ts';

/** Creates the folder `name` under `home`, a folder of `root` that tells git to ignore it. Returns its path. */
export function makeIgnoredFolder(root: string, home: string, name: string): string {
  const folder = resolveInside(root, join(home, name));
  const ignoreFile = join(root, home, '.gitignore');

  makeFolder(folder);
  if (!existsSync(ignoreFile)) writeFileSync(resolveInside(root, ignoreFile), '*\n');
  return folder;
}

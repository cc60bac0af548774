import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from './files.ts';

/** The top of the git work tree that holds `folder`. Starting git to ask would double start-up time. */
export function checkoutTop(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutTop(dirname(folder));
}

/** What linked work trees share: the main one, or a bare repository's folder. For any other, `root`. */
export function mainCheckout(root: string): string {
  const link = readText(join(root, '.git'))?.match(/^gitdir: (.+)/)?.[1];
  const common = link && readText(resolve(root, link, 'commondir'))?.trim();
  if (!link || !common) return root;

  const gitFolder = resolve(root, link, common);
  return basename(gitFolder) === '.git' ? dirname(gitFolder) : gitFolder;
}

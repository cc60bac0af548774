import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readText } from './files.ts';

/** The top of the git work tree that holds `folder`. Starting git to ask would double start-up time. */
export function checkoutTop(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : checkoutTop(dirname(folder));
}

/** Where git keeps the index of the work tree at `top`. */
export function gitFolder(top: string): string {
  return resolve(top, readText(join(top, '.git'))?.match(/^gitdir: (.+)/)?.[1] ?? '.git');
}

/** Where git keeps the objects and branches that the work tree at `top` shares with others, if it is linked. */
export function sharedGitFolder(top: string): string | undefined {
  const own = gitFolder(top);
  const common = readText(join(own, 'commondir'))?.trim();
  return common && resolve(own, common);
}

/** What linked work trees share: the main one, or a bare repository's folder. For any other, `root`. */
export function mainCheckout(root: string): string {
  const shared = sharedGitFolder(root);
  if (!shared) return root;

  return basename(shared) === '.git' ? dirname(shared) : shared;
}

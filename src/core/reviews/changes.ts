import { git } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import { ownFileTest } from '../specs/location.ts';

export interface Change {
  path: string;
  /** Added and removed. Git does not count those of a file that it does not track. */
  lines?: number;
}

/** A repository's attributes must not choose a program to run, nor a rename bring in a file that is left out. */
export const plainDiff = [
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-renames',
  '--no-color',
  '--no-prefix',
  '--submodule=short',
  '--relative',
];

/** What differs between `base` and the working tree, untracked files included, less Foundry's own. */
export async function changesSince(project: Project, base: string): Promise<Change[]> {
  const [counted, untracked] = await Promise.all([
    git(project, [...plainDiff, '--numstat', '-z', base, '--']),
    git(project, ['ls-files', '-z', '--others', '--exclude-standard']),
  ]);

  const tracked = [...counted.matchAll(/([^\t\0]+)\t([^\t]+)\t([^\0]+)\0/g)].map(
    ([, added, removed, path = '']): Change => ({ path, lines: Number(added) + Number(removed) || 0 }),
  );
  const others = untracked.split('\0').filter(Boolean);
  const isOwn = ownFileTest(project);
  return [...tracked, ...others.map((path) => ({ path }))].filter(({ path }) => !isOwn(path));
}

import { git, isRepository, tryGit } from '../platform/git.ts';
import { clip } from '../platform/text.ts';
import type { Project } from './project.ts';

export interface GitSummary {
  /** With its upstream, and how far ahead or behind it is. */
  branch: string;
  changed: number;
  changes: string[];
  commits: string[];
}

export async function summariseGit(project: Project): Promise<GitSummary | undefined> {
  if (!isRepository(project)) return undefined;

  // `git log` fails where there is no commit yet.
  const [status, log] = await Promise.all([
    git(project, ['status', '--porcelain', '--branch', '--', '.']),
    tryGit(project, ['log', '-5', '--no-show-signature', '--format=%h %s']),
  ]);
  const linesOf = (text: string): string[] =>
    text
      .split('\n')
      .filter(Boolean)
      .map((line) => clip(line.trim(), 100));
  const [heading = '', ...changes] = linesOf(status);

  return {
    branch: heading.slice(3),
    changed: changes.length,
    changes: changes.slice(0, 8),
    commits: linesOf(log.stdout),
  };
}

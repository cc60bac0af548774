import { git, headCommit, isRepository, tryGit } from '../../platform/git.ts';
import type { Project } from '../project.ts';
import type { Spec } from '../specs/spec.ts';
import { baseAt, beginningOf, forkPoint, namedBase } from './base.ts';
import { changesSince } from './changes.ts';

/** What a pull request from this branch would hold. */
export interface History {
  base?: string;
  commits: string[];
  stat?: string;
  /** Changed files that it would lack. */
  uncommitted: number;
}

const oneLineLog = ['log', '--reverse', '--no-merges', '--no-show-signature', '--format=%h %s'];

/** Where the branch left the main one; on that one itself, where the spec began. */
async function usualBase(project: Project, spec: Spec, head: string): Promise<string> {
  for (const trunk of ['origin/HEAD', 'main', 'master']) {
    const fork = await forkPoint(project, trunk);
    if (fork && fork !== head) return fork;
  }
  return baseAt(project, beginningOf(spec, []));
}

export async function historyOf(project: Project, spec: Spec, wanted?: string): Promise<History> {
  const head = isRepository(project) && (await headCommit(project));
  if (!head) return { commits: [], uncommitted: 0 };

  const base = await (wanted ? namedBase(project, wanted) : usualBase(project, spec, head));
  const [log, stat, pending] = await Promise.all([
    git(project, [...oneLineLog, head, `^${base}`, '--']),
    tryGit(project, ['diff', '--shortstat', base, head, '--']),
    changesSince(project, head),
  ]);
  return {
    base,
    commits: log.split('\n').filter(Boolean),
    stat: stat.stdout.trim(),
    uncommitted: pending.length,
  };
}

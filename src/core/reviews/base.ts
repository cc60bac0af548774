import { FoundryError } from '../../platform/errors.ts';
import { git, tryGit } from '../../platform/git.ts';
import { quoted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { isWork, type SpecNode } from '../specs/nodes.ts';
import type { Spec } from '../specs/spec.ts';

async function firstLine(project: Project, args: string[]): Promise<string | undefined> {
  const { exitCode, stdout } = await tryGit(project, args);
  return (exitCode === 0 && stdout.split('\n')[0]) || undefined;
}

/** Where HEAD left `revision`, which for an ancestor is that commit itself. */
export function forkPoint(project: Project, revision: string): Promise<string | undefined> {
  return firstLine(project, ['merge-base', '--end-of-options', revision, 'HEAD']);
}

export async function namedBase(project: Project, revision: string): Promise<string> {
  const base = await forkPoint(project, revision);
  if (base) return base;

  const message = `base ${quoted(revision)} is no commit that shares history with HEAD.`;
  throw new FoundryError('NOT_FOUND', message, 'Give a branch, tag or commit, or leave base out.');
}

/** When work on `tasks` may have begun: at their first start, or else when the spec was written. */
export function beginningOf(spec: Spec, tasks: SpecNode[]): number | undefined {
  const starts = tasks
    .filter((task) => isWork(task) && task.status !== 'pending')
    .map(({ metadata }) => Date.parse(String(metadata.started_at)));
  const first = starts.reduce((earliest, time) => Math.min(earliest, time), Infinity);
  return [first, Date.parse(String(spec.document.generated))].find(Number.isFinite);
}

/** The last commit before `time`; HEAD when that is not known; the empty tree when there is none. */
export async function baseAt(project: Project, time: number | undefined): Promise<string> {
  const last = (seconds: number | undefined, ...filter: string[]): Promise<string | undefined> => {
    const before = seconds === undefined ? [] : [`--before=@${Math.max(0, seconds)} +0000`];
    return firstLine(project, ['rev-list', '-1', '--first-parent', ...before, ...filter, 'HEAD', '--']);
  };
  const second = time && Math.floor(time / 1_000);

  // Git keeps whole seconds. A commit of that very second counts as part of the work, unless it is the first.
  return (
    (await last(second && second - 1)) ??
    (await last(second, '--max-parents=0')) ??
    (await git(project, ['hash-object', '-t', 'tree', '--stdin'], { input: '' })).trim()
  );
}

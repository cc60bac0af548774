import { git, isRepository, tryGit } from '../../platform/git.ts';
import { listSome } from '../../platform/nearest.ts';
import { clip, counted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { withoutCredentials } from '../secrets.ts';
import { checkRules, verificationOf } from '../specs/evidence/checks.ts';
import { headCommit, workingTree } from '../specs/evidence/working-tree.ts';
import { textOf } from '../specs/format.ts';
import { journalOf } from '../specs/journal.ts';
import { isWork } from '../specs/nodes.ts';
import { inMarkdown } from '../specs/render.ts';
import type { Spec } from '../specs/spec.ts';
import { baseAt, beginningOf, forkPoint, namedBase } from './base.ts';
import { changesSince } from './changes.ts';
import { type CheckStanding, standingOfChecks } from './check-standing.ts';
import { idsOf, tasksAmong } from './plan-findings.ts';

export interface PullRequest {
  title: string;
  body: string;
  base?: string;
  commit_count: number;
  /** Changed files that the pull request would lack. */
  uncommitted: number;
}

interface History {
  base?: string;
  commits: string[];
  stat?: string;
  uncommitted: number;
}

const mostItems = 25;
const longestItem = 240;

const wording: Record<CheckStanding['standing'], string> = {
  passed: 'passed on the present tree',
  stale: 'passed, but files or criteria have changed since',
  failed: 'failed',
  waived: 'waived',
  'not run': 'not run',
};

/** Where the branch left the main one; on that one itself, where the spec began. */
async function usualBase(project: Project, spec: Spec, head: string): Promise<string> {
  for (const trunk of ['origin/HEAD', 'main', 'master']) {
    const fork = await forkPoint(project, trunk);
    if (fork && fork !== head) return fork;
  }
  return baseAt(project, beginningOf(spec, []));
}

async function historyOf(project: Project, spec: Spec, wanted?: string): Promise<History> {
  const head = isRepository(project) && (await headCommit(project));
  if (!head) return { commits: [], uncommitted: 0 };

  const base = await (wanted ? namedBase(project, wanted) : usualBase(project, spec, head));
  const [log, stat, pending] = await Promise.all([
    git(project, [
      'log',
      '--reverse',
      '--no-merges',
      '--no-show-signature',
      '--format=%h %s',
      head,
      `^${base}`,
      '--',
    ]),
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

async function verification(project: Project, spec: Spec): Promise<string[]> {
  const [tree, rules] = await Promise.all([workingTree(project), checkRules(project, spec.list)]);
  const lines = new Map<string, string[]>();

  for (const { node, name, standing, evidence } of standingOfChecks(spec, tree, spec.list, rules)) {
    const counts = Object.entries(evidence?.tests ?? {}).flatMap(([word, count]) =>
      count ? `${count} ${word}` : [],
    );
    const detail = standing === 'waived' ? evidence?.note : evidence?.tree === tree.hash && counts.join(', ');
    const line = `${name}: ${wording[standing]}${detail ? ` (${detail})` : ''}`;
    if (!lines.get(line)?.push(node.id)) lines.set(line, [node.id]);
  }

  const unverified = idsOf(spec.list.filter((node) => verificationOf(spec, node) === 'unverified'));
  if (unverified.length > 0) lines.set('Completed with no evidence', unverified);
  return [...lines].map(([line, ids]) => `${line}, for ${listSome(ids, 6)}`);
}

/** A pull request's text, put together from the record alone. No model is asked, and nothing is sent. */
export async function draftPullRequest(project: Project, spec: Spec, wanted?: string): Promise<PullRequest> {
  const [{ base, commits, stat, uncommitted }, checks] = await Promise.all([
    historyOf(project, spec, wanted),
    verification(project, spec),
  ]);
  const safe = (text: string, most: number): string =>
    inMarkdown(clip(withoutCredentials(project, text), most));
  const section = (heading: string, items: string[]): string[] => {
    const more = items.length > mostItems ? [`- … and ${items.length - mostItems} more`] : [];
    const bullets = [...items.slice(0, mostItems).map((item) => `- ${safe(item, longestItem)}`), ...more];
    return items.length > 0 ? [`## ${heading}`, bullets.join('\n')] : [];
  };

  const journal = journalOf(spec).reverse();
  const notes = new Map(
    journal
      .filter(({ entry_type }) => entry_type === 'status_change')
      .map((entry) => [entry.task_id, entry.content]),
  );
  const tasks = tasksAmong(spec.list).filter(isWork);
  const done = tasks.filter(({ status }) => status === 'completed');
  const open = spec.list.filter((node) => isWork(node) && node.status !== 'completed');
  const choices = journal.filter(({ entry_type }) => entry_type === 'decision' || entry_type === 'deviation');
  const mission = textOf(spec.metadata.mission) ?? textOf(spec.metadata.description);

  const blocks = [
    ...(mission ? [safe(mission, 1_500)] : []),
    safe(
      `Spec ${spec.id}: ${done.length} of ${counted(tasks.length, 'task')} completed.${stat ? ` ${stat}.` : ''}`,
      500,
    ),
    ...section(
      'Changes',
      done.map(({ id, title }) => [title, notes.get(id)].filter(Boolean).join(': ')),
    ),
    ...section(
      'Not done',
      open.map(({ id, title, status }) => `${title} (${id}, ${status.replace('_', ' ')})`),
    ),
    ...section(
      'Decisions and deviations',
      choices.map(({ title, content }) => `${title}: ${content}`),
    ),
    ...section('Verification', checks),
    ...section('Commits', commits),
  ];

  return {
    title: clip(withoutCredentials(project, spec.title).replace(/\s+/g, ' '), 200),
    body: `${blocks.join('\n\n')}\n`,
    base: base?.slice(0, 12),
    commit_count: commits.length,
    uncommitted,
  };
}

import { addTo } from '../../platform/collections.ts';
import { systemCode } from '../../platform/errors.ts';
import { usualPage } from '../../platform/paging.ts';
import { clip, firstOf, listSome, paragraphs } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { credentialMasker } from '../secrets.ts';
import { checkRules, verificationOf } from '../specs/evidence/checks.ts';
import { type CheckStanding, standingOfChecks } from '../specs/evidence/standing.ts';
import { workingTree } from '../specs/evidence/working-tree.ts';
import { journalOf, noNote } from '../specs/journal.ts';
import { idsOf, isWork, type SpecNode } from '../specs/nodes.ts';
import { inMarkdown } from '../specs/render.ts';
import { describeProgress, type Spec } from '../specs/spec.ts';
import { historyOf } from './history.ts';
import { setAside } from './listing.ts';
import { tasksAmong } from './plan-findings.ts';

export interface PullRequest {
  title: string;
  body: string;
  /** Holds the longer draft, when `body` is abridged. */
  body_file?: string;
  base?: string;
  commit_count: number;
  uncommitted: number;
}

/** Items by heading. */
type Sections = Record<string, string[]>;

/** Five sections of this size stay near the 65,536 characters that GitHub takes. */
const mostItems = 50;
const longestItem = 240;

/** The worst first, so that a list that is cut short keeps the bad news. */
const wording: Record<CheckStanding['standing'], string> = {
  failed: 'failed',
  'passed, then failed': 'passed on the present tree, but a later run failed',
  waived: 'waived',
  stale: 'passed, but files or criteria have changed since',
  'not run': 'not run',
  passed: 'passed on the present tree',
};

async function verification(project: Project, spec: Spec): Promise<string[]> {
  const [tree, rules] = await Promise.all([workingTree(project), checkRules(project, spec.list)]);
  const rankOf = ({ standing }: CheckStanding): number => Object.keys(wording).indexOf(standing);
  const checks = (await standingOfChecks(project, spec, tree, spec.list, rules)).sort(
    (a, b) => rankOf(a) - rankOf(b),
  );

  const unverified = idsOf(spec.list.filter((node) => verificationOf(spec, node) === 'unverified'));
  const lines = new Map(unverified.length > 0 ? [['Completed, but unverified', unverified]] : []);

  for (const { node, name, standing, evidence } of checks) {
    const counts = Object.entries(evidence?.tests ?? {}).flatMap(([word, count]) =>
      count ? `${count} ${word}` : [],
    );
    const detail = standing === 'waived' ? evidence?.note : evidence?.tree === tree.hash && counts.join(', ');
    addTo(lines, `${name}: ${wording[standing]}${detail ? ` (${detail})` : ''}`, node.id);
  }
  return [...lines].map(([line, ids]) => `${line}, for ${listSome(ids, 6)}`);
}

/** A list in a note stays one, beneath the note's own item. */
function withLists(text: string): string {
  return text
    .split(/\n[ \t]*(?:[-*+]|\d+[.)]) +/)
    .map((part) => inMarkdown(part.trim()))
    .join('\n  - ');
}

function markdown(opening: string, sections: Sections, most: number, safe: (item: string) => string): string {
  const blocks = Object.entries(sections).map(([heading, items]) => {
    const bullets = firstOf(items, most).map((item) => `- ${safe(item)}`);
    return items.length > 0 && `## ${heading}\n\n${bullets.join('\n')}`;
  });
  return `${paragraphs(opening, ...blocks)}\n`;
}

/** Drafting only reads, so it must also work on a disk that is full or read-only. */
function trySetAside(project: Project, name: string, text: string): string | undefined {
  try {
    return setAside(project, name, text);
  } catch (error) {
    if (systemCode(error)) return undefined;
    throw error;
  }
}

/** A pull request's text, put together from the record alone. No model is asked, and nothing is sent. */
export async function draftPullRequest(project: Project, spec: Spec, wanted?: string): Promise<PullRequest> {
  const [{ base, commits, stat, uncommitted }, checks] = await Promise.all([
    historyOf(project, spec, wanted),
    verification(project, spec),
  ]);
  const masked = credentialMasker(project);
  const safe = (text: string, most = longestItem): string => withLists(clip(masked(text), most));

  const journal = journalOf(spec).reverse();
  const completions = journal.filter(({ entry_type }) => entry_type === 'status_change');
  const notes = new Map(completions.map(({ task_id, content }) => [task_id, content]));
  const nameOf = ({ id, title }: SpecNode): string => `${title} (${id})`;
  const noteOn = ({ id }: SpecNode): string | undefined =>
    notes.get(id) === noNote ? undefined : notes.get(id);
  const choices = journal.filter(({ entry_type }) => entry_type === 'decision' || entry_type === 'deviation');
  const done = tasksAmong(spec.list).filter((task) => isWork(task) && task.status === 'completed');
  const open = spec.list.filter((node) => isWork(node) && node.status !== 'completed');

  const { mission } = spec;
  const progress = `Spec ${spec.id}: ${describeProgress(spec.list)}.`;
  const opening = paragraphs(
    mission && safe(mission, 1_500),
    safe(stat ? `${progress} ${stat}.` : progress, 500),
  );
  const sections = {
    Changes: done.map((task) => [nameOf(task), noteOn(task)].filter(Boolean).join(': ')),
    'Not done': open.map(({ id, title, status }) => `${title} (${id}, ${status.replace('_', ' ')})`),
    'Decisions and deviations': choices.map(({ title, content }) => `${title}: ${content}`),
    Verification: checks,
    Commits: commits,
  };

  const whole = markdown(opening, sections, mostItems, safe);
  const withoutNotes = { ...sections, Changes: done.map(nameOf) };
  let body = whole;
  for (
    let most = mostItems;
    most > 0 && JSON.stringify(body).length > usualPage;
    most = Math.floor(most * 0.8)
  )
    body = markdown(opening, withoutNotes, most, safe);

  return {
    title: clip(masked(spec.title).replace(/\s+/g, ' '), 200),
    body,
    body_file: body === whole ? undefined : trySetAside(project, `${spec.id} pr.md`, whole),
    base: base?.slice(0, 12),
    commit_count: commits.length,
    uncommitted,
  };
}

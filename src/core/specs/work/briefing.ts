import { FoundryError } from '../../../platform/errors.ts';
import { clip, clipMiddle, firstOf, plainText } from '../../../platform/text.ts';
import { outlineFile } from '../../code/outline.ts';
import { memoryForTask } from '../../memory/unasked/task-context.ts';
import type { Project } from '../../project.ts';
import { type CheckRules, checkRules, checksOf, describeCheck, verificationOf } from '../evidence/checks.ts';
import type { Check } from '../evidence/evidence.ts';
import { fitted } from '../fitted.ts';
import { type Fields, textOf } from '../format.ts';
import { journalOf, noNote } from '../journal.ts';
import { linksOf, purposeOf, type SpecNode, subtree } from '../nodes.ts';
import { pathsOf } from '../planned-paths.ts';
import { progressOf, type Spec } from '../spec.ts';
import { canStart, retriesOf } from './next.ts';
import { obstaclesOf } from './obstacles.ts';

export interface Briefing {
  task_id: string;
  task_data: Fields;
  dependencies: Fields;
  context: Fields;
  outline?: string;
  last_failure?: unknown;
  memory?: unknown;
  auto_mode_hints: Fields;
  more?: string;
}

/** Bookkeeping, and what the briefing shows elsewhere. */
const leftOut = [
  'evidence',
  'checks',
  'last_failure',
  'verification_history',
  'needs_journaling',
  'journaled_at',
  'added_at',
];
const needsPerson = ['decision', 'investigation', 'planning', 'design'];

/** The task itself: what to do, and what will judge it. */
export function taskData(node: SpecNode, rules?: CheckRules): Fields {
  const { type, title, status, parent, metadata, stored } = node;
  const entries = Object.entries({ description: stored.description, ...metadata });
  const said = entries.filter(
    ([key, value]) => value !== undefined && value !== '' && !leftOut.includes(key),
  );
  const checks = rules && checksOf(node, rules).map(describeCheck);

  return { type, title, status, parent, checks, metadata: Object.fromEntries(said) };
}

function mention({ id, title, status }: SpecNode): Fields {
  return { id, title, status };
}

/** What the nearest dependencies concluded: the task's own, then its ancestors'. */
function conclusions(spec: Spec, node: SpecNode): Fields[] {
  const ids = spec.readiness.lineage(node.id).flatMap(({ blockedBy }) => blockedBy.toReversed());
  const done = [...new Set(ids)]
    .flatMap((id) => spec.nodes.get(id) ?? [])
    .filter(({ status }) => status === 'completed');
  const entries = journalOf(spec).filter(({ entry_type }) => entry_type === 'status_change');

  return done.slice(0, 5).map((dependency) => {
    const { id, title } = dependency;
    const tasks = subtree(spec.nodes, dependency).filter(({ type }) => type !== 'verify');
    const within = new Set<unknown>([id, ...tasks.map((task) => task.id)]);
    const notes = entries.filter(({ task_id }) => within.has(task_id)).slice(0, tasks.length > 1 ? 3 : 1);

    const concluded =
      notes.flatMap(({ content }) => (content === noNote ? [] : content)).join(' | ') || undefined;
    return { id, title, verification: verificationOf(spec, dependency), concluded };
  });
}

function contextOf(spec: Spec, node: SpecNode, siblings: SpecNode[]): Fields {
  const [, ...ancestors] = spec.readiness.lineage(node.id);
  const parent = ancestors.find(({ type }) => type === 'task' || type === 'subtask');
  const phase = spec.phaseOf(node.id);
  const previous = siblings[siblings.indexOf(node) - 1];
  const decisions = journalOf(spec, { entry_type: 'decision' }).map(({ title }) => clip(title, 80));

  return {
    mission: spec.mission,
    phase: phase && { ...mention(phase), description: purposeOf(phase), ...progressOf([phase]) },
    parent_task: parent && { ...mention(parent), description: purposeOf(parent) },
    previous_sibling: previous && mention(previous),
    decisions: decisions.length > 0 ? firstOf(decisions, 3) : undefined,
    task_journal: journalOf(spec, { task_id: node.id })
      .slice(0, 3)
      .map(({ timestamp, entry_type, title, content }) => ({ timestamp, entry_type, title, content })),
  };
}

/** A long outline is cut, so the symbols that the task names come first. */
function namedFirst(outline: string[], { title, metadata }: SpecNode): string[] {
  const words = new Set(`${title} ${textOf(metadata.description) ?? ''}`.match(/[\w$]+/g));
  const isNamed = (line: string): boolean =>
    line.match(/[\w$]+(?=[(<]| [={]|$)/g)?.some((name) => words.has(name)) ?? false;

  return [...outline.filter(isNamed), ...outline.filter((line) => !isNamed(line))];
}

function outlineOf(project: Project, node: SpecNode): string | undefined {
  const [path] = pathsOf(node);
  if (!path) return undefined;

  try {
    const outline = outlineFile(project, path);
    const shown = (lines: string[]): string => clip(firstOf(lines, 25).join('\n'), 1_000);
    const isWhole = shown(outline) === outline.join('\n');
    return shown(isWhole ? outline : namedFirst(outline, node)) || undefined;
  } catch (error) {
    // The task may be to create the file, or the file may be no source code.
    if (error instanceof FoundryError) return undefined;
    throw error;
  }
}

function lastFailure(node: SpecNode): unknown {
  const { last_failure, failure_reason: reason, failed_at: time } = node.metadata;
  return last_failure ?? (reason ? { time, reason, retry_count: retriesOf(node) } : undefined);
}

function hintsFor({ id, metadata }: SpecNode, siblings: SpecNode[], checks: Check[]): Fields {
  const hours = Number(plainText(metadata.estimated_hours));
  const byHours = hours > 2 ? 'high' : hours > 0.5 || !hours ? 'medium' : 'low';
  const category = plainText(metadata.task_category ?? metadata.category).toLowerCase();

  return {
    estimated_complexity: clip(textOf(metadata.complexity) ?? byHours, 20),
    has_sibling_verify: siblings.some((sibling) => sibling.type === 'verify' && sibling.id !== id),
    may_require_user_input:
      needsPerson.includes(category) || checks.some(({ kind }) => kind === 'manual' || kind === 'command'),
  };
}

/** What an agent needs in order to begin a task. Each part has its own room, so none crowds out another. */
export async function briefing(project: Project, spec: Spec, node: SpecNode): Promise<Briefing> {
  const rules = await checkRules(project, [node]);
  const siblings = node.parent ? spec.node(node.parent).children.map((id) => spec.node(id)) : [];
  const { depends, blocks } = linksOf(node.stored);
  const whole = taskData(node, rules);
  const task_data = fitted(whole, 2_500);

  return {
    task_id: node.id,
    task_data,
    dependencies: {
      can_start: canStart(spec, node),
      blocked_by: obstaclesOf(spec, node.id),
      soft_depends: firstOf(depends, 8),
      blocks: firstOf(blocks, 8),
      completed: fitted(conclusions(spec, node), 1_000),
    },
    context: fitted(contextOf(spec, node, siblings), 1_200),
    outline: outlineOf(project, node),
    memory: await memoryForTask(project, node),
    last_failure: fitted(lastFailure(node), 1_000, clipMiddle),
    auto_mode_hints: hintsFor(node, siblings, checksOf(node, rules)),
    more: task_data === whole ? undefined : 'The task is cut short here; task info has all of it.',
  };
}

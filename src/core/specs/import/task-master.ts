import { FoundryError } from '../../../platform/errors.ts';
import { listSome, suggest } from '../../../platform/nearest.ts';
import { isRecord } from '../../../platform/schema.ts';
import { plainText, quoted } from '../../../platform/text.ts';
import type { PlannedNode } from '../edit/planting.ts';
import { type Fields, listOf, type Status, statusFrom, textOf } from '../format.ts';
import { parseJson } from '../json/parse.ts';
import type { ImportedPlan } from './plan.ts';

function statusOf({ status }: Fields): Status | 'cancelled' {
  const word = plainText(status ?? 'pending')
    .trim()
    .toLowerCase();
  if (word === 'cancelled') return word;
  return word === 'review' ? 'in_progress' : (statusFrom(word) ?? 'blocked');
}

function tasksIn(list: unknown, file: string): Fields[] {
  const tasks = listOf(list);
  if (tasks.every((task): task is Fields => isRecord(task) && task.id != null)) return [...tasks];

  const message = `${file} has a task with no id: ${quoted(tasks.find((task) => !isRecord(task) || task.id == null))}.`;
  throw new FoundryError('INVALID_FORMAT', message, 'Correct the file and import it again.');
}

function chooseTag(
  data: unknown,
  file: string,
  wanted: string | undefined,
): { name: string; tag: Fields; others: string[] } {
  const tagged = Object.entries(isRecord(data) && !Array.isArray(data.tasks) ? data : { master: data });
  const tags = new Map(
    tagged.flatMap(([name, tag]) => (isRecord(tag) && Array.isArray(tag.tasks) ? [[name, tag]] : [])),
  );
  const names = [...tags.keys()];
  const name = wanted ?? (names.length === 1 ? names[0] : undefined) ?? 'master';
  const tag = tags.get(name);

  if (tag) return { name, tag, others: names.filter((other) => other !== name) };
  throw names.length === 0
    ? new FoundryError('INVALID_FORMAT', `${file} has no list of tasks.`, "Give Task Master's tasks.json.")
    : new FoundryError('NOT_FOUND', `${file} has no tag ${quoted(name)}.`, suggest(name, names));
}

/** One tag of Task Master's `tasks.json` as one phase. Cancelled tasks are kept aside, neither open nor done. */
export function readTaskMaster(text: string, file: string, wantedTag?: string): ImportedPlan {
  const { name, tag, others } = chooseTag(parseJson(text, file), file, wantedTag);
  const cancelled: Fields[] = [];
  const held: string[] = [];
  const rolledUp: string[] = [];

  const convert = (task: Fields, parent?: Fields): PlannedNode[] => {
    const {
      id,
      title,
      description,
      details,
      testStrategy,
      priority,
      status: given,
      dependencies,
      subtasks,
      ...rest
    } = task;
    const key = parent ? `${plainText(parent.id)}.${plainText(id)}` : plainText(id);
    const own = statusOf(task);
    if (own === 'cancelled') {
      cancelled.push({ ...task, id: key });
      return [];
    }

    // A subtask's bare number means a sibling, if there is one with that id.
    const siblings = new Set(listOf(parent?.subtasks).map((sibling) => plainText((sibling as Fields).id)));
    const dependsOn = listOf(dependencies)
      .map(plainText)
      .map((other) =>
        siblings.has(other) && other !== plainText(id) ? `${plainText(parent?.id)}.${other}` : other,
      );

    const status = parent && statusOf(parent) === 'completed' ? 'completed' : own;
    if (status === 'blocked') held.push(`${key} (${plainText(given)})`);

    const metadata = {
      source_id: key,
      description: textOf(description),
      details: textOf(details),
      acceptance_criteria: textOf(testStrategy) && [textOf(testStrategy)],
      priority,
      blocker_description: status === 'blocked' ? `It was ${plainText(given)} in Task Master.` : undefined,
      source_fields: Object.keys(rest).length > 0 ? rest : undefined,
    };
    const children = parent ? [] : tasksIn(subtasks, file).flatMap((subtask) => convert(subtask, task));
    const isAllDone = children.length > 0 && children.every((child) => child.status === 'completed');
    if (isAllDone && status !== 'completed' && status !== 'blocked')
      rolledUp.push(`${key} (${plainText(given ?? status)})`);

    const type = parent ? 'subtask' : 'task';
    return [{ type, key, title: textOf(title) ?? `Task ${key}`, status, metadata, dependsOn, children }];
  };

  const children = tasksIn(tag.tasks, file).flatMap((task) => convert(task));
  const about = isRecord(tag.metadata) ? tag.metadata : {};
  const warnings = [
    held.length > 0 && `Imported as blocked: ${listSome(held, 10)}.`,
    rolledUp.length > 0 &&
      `These count as completed, since all their subtasks are: ${listSome(rolledUp, 10)}.`,
    others.length > 0 && `Only the tag ${name} was imported. Pass tag for: ${listSome(others, 10)}.`,
    cancelled.length > 0 &&
      `Cancelled tasks are kept in metadata.cancelled_tasks: ${listSome(
        cancelled.map(({ id }) => plainText(id)),
        10,
      )}.`,
  ];

  return {
    name: textOf(about.projectName) ?? name,
    metadata: {
      description: textOf(about.description) ?? '',
      cancelled_tasks: cancelled.length > 0 ? cancelled : undefined,
    },
    phases: [{ type: 'phase', title: 'Tasks', children }],
    warnings: warnings.filter((warning) => warning !== false),
  };
}

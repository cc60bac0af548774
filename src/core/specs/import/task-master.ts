import { FoundryError } from '../../../platform/errors.ts';
import { suggest } from '../../../platform/nearest.ts';
import { isRecord } from '../../../platform/schema.ts';
import { plainText, quoted } from '../../../platform/text.ts';
import type { PlannedNode } from '../edit/planting.ts';
import { type Fields, fieldsOf, listOf, type Status, statusFrom, textOf } from '../format.ts';
import { parseJson } from '../json/parse.ts';
import { requireWithin } from '../limits.ts';
import { type ImportedPlan, warningOf } from './plan.ts';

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

/** What the conversion sets aside or decides, for the warnings. */
interface Remarks {
  cancelled: Fields[];
  held: string[];
  rolledUp: string[];
}

const mappedFields = 'id title description details testStrategy priority status dependencies subtasks'.split(
  ' ',
);

function metadataOf(task: Fields, key: string, status: Status): Fields {
  const others = Object.entries(task).filter(([field]) => !mappedFields.includes(field));
  const testStrategy = textOf(task.testStrategy);

  return {
    source_id: key,
    description: textOf(task.description),
    details: textOf(task.details),
    acceptance_criteria: testStrategy && [testStrategy],
    priority: task.priority,
    blocker_description:
      status === 'blocked' ? `It was ${plainText(task.status)} in Task Master.` : undefined,
    source_fields: others.length > 0 ? Object.fromEntries(others) : undefined,
  };
}

/** A list of tasks, or the subtasks of `parent`. */
function converted(list: unknown, file: string, remarks: Remarks, parent?: Fields): PlannedNode[] {
  const tasks = tasksIn(list, file);
  const siblings = new Set(tasks.map(({ id }) => plainText(id)));
  const prefix = parent ? `${plainText(parent.id)}.` : '';
  requireWithin('The plan', tasks.length, 'nodes');

  return tasks.flatMap((task): PlannedNode[] => {
    const id = plainText(task.id);
    const key = prefix + id;
    const own = statusOf(task);
    if (own === 'cancelled') {
      remarks.cancelled.push({ ...task, id: key });
      return [];
    }

    const status = parent && statusOf(parent) === 'completed' ? 'completed' : own;
    const label = `${key} (${plainText(task.status ?? status)})`;
    if (status === 'blocked') remarks.held.push(label);

    const children = parent ? [] : converted(task.subtasks, file, remarks, task);
    const isAllDone = children.length > 0 && children.every((child) => child.status === 'completed');
    if (isAllDone && status !== 'completed' && status !== 'blocked') remarks.rolledUp.push(label);

    // A subtask's bare number means a sibling, if there is one with that id.
    const dependsOn = listOf(task.dependencies)
      .map(plainText)
      .map((other) => (siblings.has(other) && other !== id ? prefix + other : other));

    const type = parent ? 'subtask' : 'task';
    const title = textOf(task.title) ?? `Task ${key}`;
    return [{ type, key, title, status, metadata: metadataOf(task, key, status), dependsOn, children }];
  });
}

/** One tag of Task Master's `tasks.json` as one phase. Cancelled tasks are kept aside, neither open nor done. */
export function readTaskMaster(text: string, file: string, wantedTag?: string): ImportedPlan {
  const { name, tag, others } = chooseTag(parseJson(text, file), file, wantedTag);
  const remarks: Remarks = { cancelled: [], held: [], rolledUp: [] };
  const children = converted(tag.tasks, file, remarks);

  const { cancelled, held, rolledUp } = remarks;
  const about = fieldsOf(tag.metadata);

  return {
    name: textOf(about.projectName) ?? name,
    metadata: {
      description: textOf(about.description) ?? '',
      cancelled_tasks: cancelled.length > 0 ? cancelled : undefined,
    },
    phases: [{ type: 'phase', title: 'Tasks', children }],
    warnings: [
      ...warningOf('Imported as blocked', held),
      ...warningOf('These count as completed, since all their subtasks are', rolledUp),
      ...warningOf(`Only the tag ${name} was imported. Pass tag for`, others),
      ...warningOf(
        'Cancelled tasks are kept in metadata.cancelled_tasks',
        cancelled.map(({ id }) => plainText(id)),
      ),
    ],
  };
}

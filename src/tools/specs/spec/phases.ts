import { newMetadata } from '../../../core/specs/edit/metadata.ts';
import type { PlannedNode } from '../../../core/specs/edit/planting.ts';
import {
  array,
  choice,
  type Infer,
  number,
  object,
  optional,
  string,
  unlisted,
} from '../../../platform/schema.ts';
import { checks, metadata, names, prose, title } from '../fields.ts';

/** What describes a task, in a plan or in `task add`. */
export const taskFields = {
  description: optional(prose),
  file_path: optional(string()),
  acceptance_criteria: optional(array(prose)),
  checks,
  task_category: unlisted(string()),
  estimated_hours: unlisted(number(undefined, { minimum: 0 })),
  metadata: unlisted(metadata),
};

export const taskType = choice(['task', 'subtask', 'verify']);

const subtask = {
  title,
  key: optional(string()),
  depends_on: optional({ ...names, description: 'Keys, or ids such as task-1-2' }),
  type: unlisted(taskType),
  verification_type: unlisted(string()),
  ...taskFields,
};
const task = object({
  ...subtask,
  subtasks: unlisted(array(object(subtask), undefined, { maxItems: 1_000 })),
});

const phase = object({
  title,
  description: optional(prose),
  key: unlisted(string()),
  purpose: unlisted(prose),
  depends_on: optional({ ...names, description: 'Default: the phase before' }),
  tasks: optional(array(task, undefined, { maxItems: 50_000 })),
});

export const phases = array(phase, undefined, { maxItems: 1_000 });

function plannedTask(given: Infer<typeof task>, usualType: 'task' | 'subtask'): PlannedNode {
  const { title, key, depends_on, type = usualType, subtasks, metadata, ...named } = given;
  const children = subtasks?.map((child) => plannedTask(child, 'subtask'));
  return { type, title, key, dependsOn: depends_on, metadata: newMetadata(metadata, named), children };
}

export function plannedPhase({
  title,
  key,
  depends_on,
  tasks = [],
  ...metadata
}: Infer<typeof phase>): PlannedNode {
  const children = tasks.map((each) => plannedTask(each, 'task'));
  return { type: 'phase', title, key, dependsOn: depends_on, metadata, children };
}

export const noTestRecipe =
  'The project has no test recipe, so its verify nodes check nothing until it has one (or set checks.test).';

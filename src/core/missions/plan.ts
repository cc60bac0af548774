import { toFoundryError } from '../../platform/errors.ts';
import { suggest } from '../../platform/nearest.ts';
import {
  array,
  boolean,
  type Infer,
  object,
  optional,
  type Schema,
  string,
  text,
  withDefault,
} from '../../platform/schema.ts';
import { quoted } from '../../platform/text.ts';
import { findCycles } from '../specs/cycles.ts';
import { validChecks, type WebCheck, webCheck } from '../web-checks/checks.ts';

export const plannedTasks = array(
  object({
    id: string('Lower-case letters, digits, - and _'),
    department: string(),
    title: text(undefined, { maxLength: 200 }),
    description: text(undefined, { maxLength: 8_000 }),
    dependencies: withDefault(
      array(string(), 'The ids of the tasks that must be completed first', { maxItems: 25 }),
      [],
    ),
    requires_approval: optional(boolean()),
  }),
  undefined,
  { minItems: 1, maxItems: 24 },
);

function names(description: string): Schema<string[]> {
  return withDefault(array(string(), description, { maxItems: 20 }), []);
}

export const checksSchema = object({
  recipes: names('The just recipes that must pass. With none, the usual ones: lint, check, test'),
  web: optional(
    object(
      {
        recipe: string('The recipe that serves the app on 127.0.0.1:$PORT'),
        endpoints: names('Paths that must answer GET with success'),
        pages: names('Paths of pages that must load without errors'),
        expect: optional(array(webCheck, 'Only for paths whose status or text matters', { maxItems: 20 })),
      },
      'Only for a web app',
    ),
  ),
});

export type PlannedTask = Infer<typeof plannedTasks>[number];
export type Checks = Infer<typeof checksSchema>;

/** With no path named, the front page is checked. */
export function webChecksOf({ endpoints, pages, expect = [] }: NonNullable<Checks['web']>): WebCheck[] {
  const page = (path: string): WebCheck => ({ path, kind: 'page' });
  const checks = [...endpoints.map((path) => ({ path })), ...pages.map(page), ...expect];
  return checks.length > 0 ? checks : [page('/')];
}

export const planningTask: PlannedTask = {
  id: 'plan',
  department: 'chief_of_staff',
  title: 'Write SPEC.md and the plan',
  description: 'Turn the goal into a specification that a person can approve.',
  dependencies: [],
};

export function changesCode({ department }: PlannedTask): boolean {
  return department === 'engineer' || department === 'qa_self_healer';
}

/** Why `tasks` cannot follow the planning task; empty when they can. */
export function planProblems(tasks: PlannedTask[], departments: string[]): string[] {
  const ids = [planningTask, ...tasks].map(({ id }) => id);
  const workers = departments.filter((id) => id !== planningTask.department);
  const problems: string[] = [];

  for (const [index, { id, department, dependencies }] of tasks.entries()) {
    if (!/^[a-z\d][a-z\d_-]{0,39}$/.test(id))
      problems.push(`The id ${quoted(id)} must be up to 40 lower-case letters, digits, - and _.`);
    if (ids.indexOf(id) <= index) problems.push(`The id ${quoted(id)} is taken.`);
    if (!workers.includes(department))
      problems.push(`${id} cannot go to ${quoted(department)}. ${suggest(department, workers)}`);

    for (const missing of dependencies.filter((other) => !ids.includes(other)))
      problems.push(`${id} depends on ${quoted(missing)}, which is no task.`);
  }

  const cycles = findCycles(tasks.map(({ id, dependencies }) => ({ id, blockedBy: dependencies })));
  return [...problems, ...cycles.map((cycle) => `These tasks form a cycle: ${cycle.join(' → ')}.`)];
}

/** Why QA would refuse the checks, which is better learnt before the engineer is paid. */
export function checkProblems({ web }: Checks): string[] {
  try {
    if (web) validChecks(webChecksOf(web));
    return [];
  } catch (error) {
    return [toFoundryError(error).prose];
  }
}

/** The ids of everything that `task` waits for, directly or not. */
function upstreamOf(task: PlannedTask, tasks: PlannedTask[]): Set<string> {
  const found = new Set(task.dependencies);

  for (const id of found) {
    for (const next of tasks.find((each) => each.id === id)?.dependencies ?? []) found.add(next);
  }
  return found;
}

/** A valid plan as it is run: every task follows the planning, and QA has the last word on all code. */
export function completePlan(tasks: PlannedTask[]): PlannedTask[] {
  const plan = tasks.map((task) =>
    task.dependencies.length > 0 ? task : { ...task, dependencies: [planningTask.id] },
  );
  const code = plan.filter(({ department }) => department === 'engineer').map(({ id }) => id);
  const verifiesAll = (task: PlannedTask): boolean =>
    task.department === 'qa_self_healer' && code.every((id) => upstreamOf(task, plan).has(id));
  if (code.length === 0 || plan.some(verifiesAll)) return plan;

  let id = 'verify';
  while (plan.some((task) => task.id === id)) id += '-all';

  const description = 'Run every check on the finished branch, and repair what fails.';
  return [...plan, { id, department: 'qa_self_healer', title: 'Verify', description, dependencies: code }];
}

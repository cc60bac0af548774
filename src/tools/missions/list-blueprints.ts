import { type Blueprint, parameterSchema } from '../../core/missions/blueprints/blueprint.ts';
import { loadBlueprints } from '../../core/missions/blueprints/catalogue.ts';
import { completePlan, planningTask } from '../../core/missions/plan.ts';
import {
  cursorArgument,
  largestPage,
  limitArgument,
  pageFields,
  paginate,
  usualPage,
} from '../../platform/paging.ts';
import { array, boolean, type Infer, object, optional, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

const taskPreview = object({
  id: string(),
  department: string(),
  title: string(),
  dependencies: array(string()),
});

function previewOf({ tasks }: Blueprint): Infer<typeof taskPreview>[] {
  return [planningTask, ...completePlan(tasks)].map(({ id, department, title, dependencies }) => ({
    id,
    department,
    title,
    dependencies,
  }));
}

export const listBlueprints = operation({
  name: 'list_blueprints',
  description: 'Ready-made plans for start_mission, with their parameters.',
  effect: 'read',
  input: object({ include_tasks: optional(boolean()), cursor: cursorArgument, limit: limitArgument }),
  output: object({
    blueprints: array(
      object({
        id: string(),
        title: string(),
        description: string(),
        workspace: string('`repository` for a branch of this one, or `new`'),
        parameters: array(parameterSchema),
        tasks: optional(array(taskPreview)),
      }),
    ),
    ...pageFields,
  }),
  examples: [{}, { include_tasks: true }],
  run: async ({ include_tasks, cursor, limit }, { project, warn }) => {
    const { blueprints, problems } = await loadBlueprints(project);
    for (const problem of problems) warn(problem);

    const characters = include_tasks || limit ? largestPage : usualPage;
    const { items, ...page } = paginate(blueprints, { cursor, limit, characters }, (blueprint) => {
      const { id, title, description, workspace, parameters } = blueprint;
      return {
        id,
        title,
        description,
        workspace,
        parameters,
        tasks: include_tasks ? previewOf(blueprint) : undefined,
      };
    });
    return { blueprints: items, ...page };
  },
});

import { parameterSchema } from '../../core/missions/blueprints/blueprint.ts';
import { loadBlueprints } from '../../core/missions/blueprints/catalogue.ts';
import { completePlan, planningTask } from '../../core/missions/plan.ts';
import { array, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

const taskPreview = object({
  id: string(),
  department: string(),
  title: string(),
  dependencies: array(string()),
});

export const listBlueprints = operation({
  name: 'list_blueprints',
  description: 'Ready-made plans for start_mission, with their parameters.',
  effect: 'read',
  input: object({}),
  output: object({
    blueprints: array(
      object({
        id: string(),
        title: string(),
        description: string(),
        workspace: string('`repository` for a branch of this one, or `new`'),
        parameters: array(parameterSchema),
        tasks: array(taskPreview),
      }),
    ),
  }),
  examples: [{}],
  run: async (_, { project, warn }) => {
    const { blueprints, problems } = await loadBlueprints(project);
    for (const problem of problems) warn(problem);

    return {
      blueprints: blueprints.map(({ id, title, description, workspace, parameters, tasks }) => ({
        id,
        title,
        description,
        workspace,
        parameters,
        tasks: [planningTask, ...completePlan(tasks)].map(({ id, department, title, dependencies }) => ({
          id,
          department,
          title,
          dependencies,
        })),
      })),
    };
  },
});

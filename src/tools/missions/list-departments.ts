import { builtInDepartments, loadDepartments } from '../../core/missions/departments/index.ts';
import { array, boolean, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';

export const listDepartments = operation({
  name: 'list_departments',
  description: "Who can work on a mission's tasks, plugins included.",
  effect: 'read',
  input: object({}),
  output: object({
    departments: array(object({ id: string(), description: string(), is_plugin: boolean() })),
  }),
  examples: [{}],
  run: async (_, { project }) => ({
    departments: (await loadDepartments(project)).map((department) => ({
      id: department.id,
      description: department.description,
      is_plugin: !builtInDepartments.includes(department),
    })),
  }),
});

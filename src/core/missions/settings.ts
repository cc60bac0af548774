import { userOnly } from '../../platform/config.ts';
import {
  array,
  boolean,
  integer,
  number,
  object,
  type Schema,
  string,
  withDefault,
} from '../../platform/schema.ts';

function limit(schema: Schema<number>, value: number): Schema<number> {
  return userOnly(withDefault(schema, value));
}

export const missionSettings = {
  missions: object({
    max_cost_usd: limit(number("A mission's ceiling in dollars.", { minimum: 0, maximum: 10_000 }), 2),
    allow_unmetered: userOnly(
      withDefault(boolean('Let missions use an agent CLI that reports no cost.'), false),
    ),
    max_turns: limit(integer('Model calls in one conversation of a task.', { minimum: 1, maximum: 500 }), 30),
    task_timeout: limit(number('Seconds that one task may take.', { minimum: 0.1, maximum: 86_400 }), 900),
    parallel_tasks: limit(integer('Tasks of a mission that run at once.', { minimum: 1, maximum: 24 }), 4),
  }),
  department_plugins: userOnly(
    withDefault(array(string(), 'The absolute paths of modules that each export a department.'), []),
  ),
};

import { additive, userOnly } from '../../platform/config.ts';
import {
  array,
  boolean,
  integer,
  number,
  object,
  optional,
  record,
  type Schema,
  string,
  withDefault,
} from '../../platform/schema.ts';

export const longestTimeout = 86_400;

export function seconds(description: string, value: number, maximum = longestTimeout): Schema<number> {
  return withDefault(number(description, { minimum: 0.01, maximum }), value);
}

export const workflowSettings = {
  just: userOnly(optional(string('The path of the `just` program, when it is not the one on PATH.'))),

  gate: object({
    ask: userOnly(withDefault(boolean('Also ask the person before gated work, where the client can.'), true)),
    recipes: additive(withDefault(array(string(), 'More recipes to gate; `*` matches any text.'), [])),
    hardware: additive(withDefault(array(string(), 'More recipes to gate as hardware jobs.'), [])),
  }),

  jobs: object({
    timeout: seconds('Seconds before a recipe is stopped, when the call gives no timeout.', 900),
    answer_within: seconds('Seconds before a call answers `running`.', 45, 3_600),
    keep: withDefault(integer('How many finished jobs keep their logs.', { minimum: 1 }), 100),
    keep_megabytes: withDefault(
      integer('How much disk the logs of older jobs may take.', { minimum: 0 }),
      500,
    ),
  }),

  apps: object({
    folders: withDefault(array(string(), 'Where apps are looked for.'), [
      'apps',
      'app',
      'applications',
      'examples',
      'samples',
      'demos',
      'firmware',
    ]),
    build: optional(string('The recipe that builds an app.')),
    flash: optional(string('The recipe that flashes an app.')),
  }),

  quality: object({
    gates: optional(array(string(), 'The gates: recipe names, or names to pass to `quality.recipe`.')),
    recipe: optional(string('One recipe that runs any gate, given its name.')),
  }),

  hil: withDefault(record(string(), 'The recipe of each `hil` action.'), {}),

  prompts: withDefault(array(string(), 'Folders of Markdown prompts.'), ['.foundry/prompts']),
};

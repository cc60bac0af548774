import { FoundryError } from '../../../platform/errors.ts';
import {
  array,
  boolean,
  choice,
  type Infer,
  integer,
  object,
  optional,
  string,
  text,
  withDefault,
} from '../../../platform/schema.ts';
import { SchemaViolation, validate } from '../../../platform/validate.ts';
import { checksSchema, plannedTasks, planProblems } from '../plan.ts';

export const parameterSchema = object({
  key: string(),
  label: text(),
  kind: withDefault(choice(['text', 'list', 'urls', 'recipe', 'spec']), 'text'),
  required: withDefault(boolean(), false),
  default: optional(text()),
});

const blueprintSchema = object({
  version: integer(undefined, { minimum: 1, maximum: 1 }),
  id: string(undefined, { maxLength: 60 }),
  title: text(undefined, { maxLength: 200 }),
  description: text(undefined, { maxLength: 500 }),
  workspace: choice(['repository', 'new']),
  goal_template: text(undefined, { maxLength: 8_000 }),
  parameters: withDefault(array(parameterSchema, undefined, { maxItems: 20 }), []),
  tasks: plannedTasks,
  checks: withDefault(checksSchema, { recipes: [] }),
  deliverables: withDefault(array(text()), []),
  acceptance_criteria: withDefault(array(text()), []),
});

export type Blueprint = Infer<typeof blueprintSchema>;

/** `$key`, or `$$` for a dollar sign. Upper-case names, such as `$PORT`, are left alone. */
export const placeholder = /\$(\$|[a-z][a-z\d_]*)/g;

function problemsOf(blueprint: Blueprint, departments: string[]): string[] {
  const keys = blueprint.parameters.map(({ key }) => key);
  const used = [...JSON.stringify({ ...blueprint, parameters: [] }).matchAll(placeholder)].map(
    ([, key = '']) => key,
  );

  return [
    ...keys
      .filter((key, index) => !/^[a-z][a-z\d_]*$/.test(key) || keys.indexOf(key) < index)
      .map((key) => `The key ${key} must be unique, and made of lower-case letters, digits and _.`),
    ...used.filter((key) => key !== '$' && !keys.includes(key)).map((key) => `$${key} is no parameter.`),
    ...planProblems(blueprint.tasks, departments),
  ];
}

export function checkedBlueprint(name: string, source: unknown, departments: string[]): Blueprint {
  const invalid = (problem: string): FoundryError =>
    new FoundryError(
      'INVALID_FORMAT',
      `The blueprint ${name} is not valid: ${problem}`,
      'Correct it and retry.',
    );

  try {
    const blueprint = validate(blueprintSchema, source);
    const problems = problemsOf(blueprint, departments);
    if (problems.length > 0) throw invalid(problems.join(' '));
    return blueprint;
  } catch (error) {
    throw error instanceof SchemaViolation ? invalid(error.message) : error;
  }
}

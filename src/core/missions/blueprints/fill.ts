import { FoundryError } from '../../../platform/errors.ts';
import { suggest } from '../../../platform/nearest.ts';
import { paragraphs, quoted } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { planRun } from '../../recipes/plan.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { requestFrom } from '../../recipes/request.ts';
import type { Spec } from '../../specs/spec.ts';
import { SpecStore } from '../../specs/store.ts';
import type { Checks, PlannedTask } from '../plan.ts';
import { ungated } from '../workspace/ungated.ts';
import { type Blueprint, placeholder } from './blueprint.ts';
import { openWorkOf } from './open-work.ts';

export interface Filled {
  goal: string;
  briefing: string;
  spec_id?: string;
  tasks: PlannedTask[];
  checks: Checks;
}

const mostFilledIn = 200_000;

function valuesOf({ id, parameters }: Blueprint, given: Record<string, string>): Map<string, string> {
  const keys = parameters.map(({ key }) => key);
  const stray = Object.keys(given).find((key) => !keys.includes(key));
  if (stray)
    throw new FoundryError(
      'VALIDATION_ERROR',
      `${id} has no parameter ${quoted(stray)}.`,
      suggest(stray, keys),
    );

  const entries = parameters.map(({ key, label, kind, required, default: usual = '' }): [string, string] => {
    const value = (Object.hasOwn(given, key) && given[key]?.trim()) || usual;
    if (required && !value) {
      throw new FoundryError(
        'MISSING_REQUIRED',
        `${id} needs ${key} (${label}).`,
        'Give it in blueprint_parameters.',
      );
    }
    if (
      kind === 'urls' &&
      !itemsOf(value).every((item) => /^https?:\/\//i.test(item) && URL.canParse(item))
    ) {
      throw new FoundryError(
        'VALIDATION_ERROR',
        `${key} must hold only http or https addresses.`,
        'Separate them with spaces.',
      );
    }
    return [key, value];
  });
  return new Map(entries);
}

function itemsOf(list: string): string[] {
  return list.split(/,?\s+|,(?=\/|https?:)/).filter(Boolean);
}

function bulleted(heading: string, items: string[]): string | false {
  return items.length > 0 && `${heading}:\n${items.map((item) => `- ${item}`).join('\n')}`;
}

/** A parameter may be named any number of times, so what is put in is counted. */
function fillerOf(values: Map<string, string>): (template: string) => string {
  let room = mostFilledIn;

  return (template) =>
    template.replace(placeholder, (_, key) => {
      const value = values.get(key) ?? '$';
      room -= value.length;
      if (room >= 0) return value;

      const message = `The parameters would put more than ${mostFilledIn} characters into the blueprint.`;
      throw new FoundryError('LIMIT_EXCEEDED', message, 'Shorten them.');
    });
}

/** A blueprint with its parameters put in. What would fail later, such as a gated recipe, fails here for free. */
export async function fillBlueprint(
  project: Project,
  blueprint: Blueprint,
  given: Record<string, string>,
): Promise<Filled> {
  const values = valuesOf(blueprint, given);
  const specs: Spec[] = [];

  for (const { key, kind } of blueprint.parameters) {
    const value = values.get(key);
    if (kind === 'recipe' && value)
      ungated(planRun(project, await project.use(Recipes).load(), requestFrom(value)));
    if (kind !== 'spec') continue;

    const spec = project.use(SpecStore).open(value || undefined);
    values.set(key, spec.id);
    specs.push(spec);
  }

  const fill = fillerOf(values);
  const fillList = (templates: string[]): string[] => templates.map(fill).flatMap(itemsOf);
  const { recipes, web } = blueprint.checks;

  return {
    goal: fill(blueprint.goal_template),
    briefing: paragraphs(
      bulleted('Deliverables', blueprint.deliverables.map(fill)),
      bulleted('Acceptance criteria', blueprint.acceptance_criteria.map(fill)),
      ...specs.map(openWorkOf),
    ),
    spec_id: specs[0]?.id,
    tasks: blueprint.tasks.map((task) => ({
      ...task,
      title: fill(task.title),
      description: fill(task.description),
    })),
    checks: {
      recipes: recipes.map(fill).filter(Boolean),
      web: web && {
        recipe: fill(web.recipe),
        endpoints: fillList(web.endpoints),
        pages: fillList(web.pages),
        expect: web.expect?.map((check) => ({
          ...check,
          path: fill(check.path),
          text: check.text && fill(check.text),
        })),
      },
    },
  };
}

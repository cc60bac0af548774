import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError, toFoundryError } from '../../../platform/errors.ts';
import { ifPresent, readText, resolveInside } from '../../../platform/files.ts';
import { foldName, suggest } from '../../../platform/nearest.ts';
import { clip, quoted } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { parseJson } from '../../specs/json/parse.ts';
import { loadDepartments } from '../departments/index.ts';
import { type Blueprint, checkedBlueprint } from './blueprint.ts';
import careerHunter from './career-opportunity-hunter.json' with { type: 'json' };
import implementSpec from './implement-spec.json' with { type: 'json' };
import makeRecipePass from './make-recipe-pass.json' with { type: 'json' };
import saasBuilder from './saas-mvp-builder.json' with { type: 'json' };
import websiteHealer from './website-self-healer.json' with { type: 'json' };

const builtIn = [saasBuilder, websiteHealer, careerHunter, makeRecipePass, implementSpec];
const ownFolder = '.foundry/blueprints';
const largestMegabytes = 1;
const mostProblems = 5;

/** Those built in, then the project's own. A broken file is a problem, and hides no other. */
export async function loadBlueprints(
  project: Project,
): Promise<{ blueprints: Blueprint[]; problems: string[] }> {
  const departments = (await loadDepartments(project)).map(({ id }) => id);
  const blueprints = builtIn.map((source) => checkedBlueprint(source.id, source, departments));
  const files = ifPresent(() => readdirSync(join(project.root, ownFolder))) ?? [];
  const names = files.filter((file) => /^[^.].*\.json$/i.test(file)).map((file) => join(ownFolder, file));
  const problems: string[] = [];

  for (const name of names) {
    try {
      const source = readText(resolveInside(project.root, name), largestMegabytes) ?? '';
      const blueprint = checkedBlueprint(name, parseJson(source, name), departments);
      const isTaken = blueprints.some(({ id }) => foldName(id) === foldName(blueprint.id));

      if (isTaken) problems.push(`The id of the blueprint ${name} is taken.`);
      else blueprints.push(blueprint);
    } catch (error) {
      problems.push(clip(toFoundryError(error).message, 500));
    }
  }
  return { blueprints, problems: problems.slice(0, mostProblems) };
}

export async function findBlueprint(project: Project, id: string): Promise<Blueprint> {
  const { blueprints, problems } = await loadBlueprints(project);
  const found = blueprints.find((blueprint) => foldName(blueprint.id) === foldName(id));
  if (found) return found;

  const message = [`There is no blueprint ${quoted(id)}.`, ...problems].join(' ');
  const ids = blueprints.map((blueprint) => blueprint.id);
  throw new FoundryError('NOT_FOUND', message, suggest(id, ids));
}

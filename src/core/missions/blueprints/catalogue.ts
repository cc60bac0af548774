import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FoundryError, toFoundryError } from '../../../platform/errors.ts';
import { ifPresent, readText, resolveInside } from '../../../platform/files.ts';
import { foldName, suggest } from '../../../platform/nearest.ts';
import { quoted } from '../../../platform/text.ts';
import type { Project } from '../../project.ts';
import { loadDepartments } from '../departments/index.ts';
import { type Blueprint, checkedBlueprint } from './blueprint.ts';
import careerHunter from './career-opportunity-hunter.json' with { type: 'json' };
import implementSpec from './implement-spec.json' with { type: 'json' };
import makeRecipePass from './make-recipe-pass.json' with { type: 'json' };
import saasBuilder from './saas-mvp-builder.json' with { type: 'json' };
import websiteHealer from './website-self-healer.json' with { type: 'json' };

const builtIn = [saasBuilder, websiteHealer, careerHunter, makeRecipePass, implementSpec];
const ownFolder = '.foundry/blueprints';
const largestFile = 1_000_000;

function sourceOf(project: Project, name: string): string {
  const path = resolveInside(project.root, name);
  if (statSync(path).size <= largestFile) return readText(path) ?? '';
  throw new FoundryError('LIMIT_EXCEEDED', `The blueprint ${name} is larger than 1 MB.`, 'Shorten it.');
}

/** Those built in, then the project's own. A broken file is a problem, and hides no other. */
export async function loadBlueprints(
  project: Project,
): Promise<{ blueprints: Blueprint[]; problems: string[] }> {
  const departments = (await loadDepartments(project)).map(({ id }) => id);
  const blueprints = builtIn.map((source) => checkedBlueprint(source.id, source, departments));
  const files = ifPresent(() => readdirSync(join(project.root, ownFolder))) ?? [];
  const problems: string[] = [];

  for (const name of files
    .filter((file) => /^[^.].*\.json$/i.test(file))
    .map((file) => join(ownFolder, file))) {
    try {
      const blueprint = checkedBlueprint(name, sourceOf(project, name), departments);
      const isTaken = blueprints.some(({ id }) => foldName(id) === foldName(blueprint.id));

      if (isTaken) problems.push(`The id of the blueprint ${name} is taken.`);
      else blueprints.push(blueprint);
    } catch (error) {
      problems.push(toFoundryError(error).message);
    }
  }
  return { blueprints, problems };
}

export async function findBlueprint(project: Project, id: string): Promise<Blueprint> {
  const { blueprints, problems } = await loadBlueprints(project);
  const found = blueprints.find((blueprint) => foldName(blueprint.id) === foldName(id));
  if (found) return found;

  const message = [`There is no blueprint ${quoted(id)}.`, ...problems].join(' ');
  throw new FoundryError(
    'NOT_FOUND',
    message,
    suggest(
      id,
      blueprints.map((blueprint) => blueprint.id),
    ),
  );
}

import type { Call } from '../call.ts';
import type { JobRecord } from '../jobs/store.ts';
import type { Project } from '../project.ts';
import { Recipes } from '../recipes/recipes.ts';
import { runRecipe } from '../recipes/run.ts';
import { findApp, listApps } from './catalogue.ts';
import { appRequest, hilRequest } from './requests.ts';

/* Only an app from the catalogue reaches `just`, never the caller's own text. */

export async function runForApp(
  project: Project,
  call: Call,
  verb: 'build' | 'flash',
  name: string,
  confirm?: boolean,
): Promise<JobRecord> {
  const [justfile, apps] = await Promise.all([project.use(Recipes).load(), listApps(project)]);
  const app = findApp(project, apps, name);
  const request = appRequest(justfile, project.settings, verb, app, apps.length === 1);
  const hardwareBecause = verb === 'flash' ? 'it flashes a board' : undefined;

  return runRecipe(project, call, { ...request, hardwareBecause }, confirm);
}

export async function runHil(
  project: Project,
  call: Call,
  action: string,
  name: string | undefined,
  confirm?: boolean,
): Promise<JobRecord> {
  const justfile = await project.use(Recipes).load();
  const app = name === undefined ? undefined : findApp(project, await listApps(project), name);
  const request = hilRequest(justfile, project.settings, action, app);

  return runRecipe(project, call, { ...request, hardwareBecause: 'it acts on a board' }, confirm);
}

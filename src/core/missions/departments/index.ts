import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FoundryError, messageOf } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';
import { chiefOfStaff } from './chief-of-staff.ts';
import type { Department } from './department.ts';
import { engineer } from './engineer.ts';
import { growthCareer } from './growth-career.ts';
import { qaSelfHealer } from './qa-self-healer.ts';
import { researcher } from './researcher.ts';

export const builtInDepartments = [chiefOfStaff, researcher, engineer, qaSelfHealer, growthCareer];

async function loadPlugin(path: string, taken: string[]): Promise<Department> {
  const refuse = (problem: string): never => {
    const remediation = 'Correct the module, or take it out of FOUNDRY_MCP_DEPARTMENT_PLUGINS.';
    throw new FoundryError('INVALID_SETTINGS', `The department plugin ${path} ${problem}.`, remediation);
  };

  // A relative path would load whatever the repository that happens to be open keeps there.
  if (!isAbsolute(path)) refuse('must be given by its absolute path');

  const module = await import(pathToFileURL(path).href).catch((error) =>
    refuse(`did not load: ${messageOf(error)}`),
  );
  const { id, description, run } = module.default ?? {};

  if (typeof id !== 'string' || typeof description !== 'string' || typeof run !== 'function')
    refuse('must export { id, description, run } as its default');
  if (!/^[a-z][a-z\d_]{0,39}$/.test(id)) refuse('must have an id of lower-case letters, digits and _');
  if (taken.includes(id)) refuse(`has the id ${id}, which is taken`);
  return module.default;
}

/** The five built in, then the user's own. */
export async function loadDepartments(project: Project): Promise<Department[]> {
  const departments = [...builtInDepartments];

  for (const path of project.settings.department_plugins) {
    const taken = departments.map(({ id }) => id);
    departments.push(await loadPlugin(path, taken));
  }
  return departments;
}

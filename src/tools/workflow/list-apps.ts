import { type App, listApps } from '../../core/apps/catalogue.ts';
import { describeApp } from '../../core/apps/description.ts';
import type { Project } from '../../core/project.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../platform/paging.ts';
import { array, type InferShape, object, optional, string } from '../../platform/schema.ts';
import { mentions } from '../../platform/text.ts';
import { operation } from '../operation.ts';

export const appFields = {
  name: string(),
  path: string(),
  system: string(),
  description: optional(string()),
};

export function appSummary(project: Project, app: App): InferShape<typeof appFields> {
  return { name: app.name, path: app.path, system: app.system, description: describeApp(project, app) };
}

export const listAppsTool = operation({
  name: 'list_apps',
  description: 'List the apps and examples that can be built or flashed.',
  effect: 'read',
  input: object({ filter: optional(string()), cursor: cursorArgument, limit: limitArgument }),
  output: object({ apps: array(object(appFields)), ...pageFields }),
  examples: [{}, { filter: 'led' }],
  run: async ({ filter, cursor, limit }, { project }) => {
    const wanted = (await listApps(project)).filter(
      (app) => !filter || mentions([app.id, ...Object.values(appSummary(project, app))].join(' '), filter),
    );
    const { items, ...page } = paginate(wanted, { cursor, limit }, (app) => appSummary(project, app));
    return { apps: items, ...page };
  },
});

import { findApp, listApps } from '../../core/apps/catalogue.ts';
import { readmeOf } from '../../core/apps/description.ts';
import { array, integer, object, optional, string } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { appFields, appSummary } from './list-apps.ts';

export const appInfo = operation({
  name: 'app_info',
  description: "Show an app's build system, files and README.",
  effect: 'read',
  input: object({ app: string() }),
  output: object({
    ...appFields,
    id: string(),
    files: array(string()),
    file_count: integer(),
    readme: optional(string()),
  }),
  examples: [{ app: 'blinky' }],
  run: async ({ app: name }, { project }) => {
    const app = findApp(project, await listApps(project), name);
    const depth = (file: string): number => file.split('/').length;
    const files = app.files.toSorted((a, b) => depth(a) - depth(b)).slice(0, 30);
    const readme = readmeOf(project, app)?.trim();

    return {
      ...appSummary(project, app),
      id: app.id,
      files,
      file_count: app.files.length,
      readme: readme && clip(readme, 2_000),
    };
  },
});

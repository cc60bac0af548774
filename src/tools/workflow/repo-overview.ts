import { listApps } from '../../core/apps/catalogue.ts';
import { listDocs } from '../../core/docs.ts';
import { summariseGit } from '../../core/git-summary.ts';
import { summariseRecipes } from '../../core/recipes/summary.ts';
import { type FoundryError, toFoundryError } from '../../platform/errors.ts';
import { array, integer, object, optional, record, string } from '../../platform/schema.ts';
import { listSome } from '../../platform/text.ts';
import { operation } from '../operation.ts';

export const repoOverview = operation({
  name: 'repo_overview',
  description: 'Start here: what this repository can do and where it stands.',
  effect: 'read',
  input: object({}),
  output: object({
    root: string(),
    recipes: optional(array(string())),
    recipe_count: optional(integer()),
    gates: optional(string()),
    hil: optional(string()),
    apps: optional(string()),
    docs: optional(string()),
    git: optional(
      object({ branch: string(), changed: integer(), changes: array(string()), commits: array(string()) }),
    ),
    state: optional(record(string())),
  }),
  examples: [{}],
  run: async (_, context) => {
    const { project, warn } = context;

    // A part that cannot be read becomes a warning, and the rest is still worth having.
    const problems: FoundryError[] = [];
    const part = <Value>(read: () => Value | Promise<Value>): Promise<Value | undefined> =>
      Promise.resolve()
        .then(read)
        .catch((error: unknown) => void problems.push(toFoundryError(error)));

    const lines = (await context.toolsets()).map(async ({ name, overview }) => [
      name,
      await part(() => overview?.(context)),
    ]);
    const [recipes, apps = [], docs = [], git, ...state] = await Promise.all([
      part(() => summariseRecipes(project)),
      part(() => listApps(project)),
      part(() => listDocs(project)),
      part(() => summariseGit(project)),
      ...lines,
    ]);

    // Each of git's commands reports one fault under its own name.
    const faults = new Map(problems.map(({ prose }) => [prose.replace(/git \S+ failed/, ''), prose]));
    for (const prose of faults.values()) warn(prose);

    const appNames = apps.map(({ name }) => name);
    const said = state.filter(([, line]) => line);

    return {
      root: project.root,
      ...recipes,
      apps: listSome(appNames, 10) || undefined,
      docs: listSome(docs, 8) || undefined,
      git,
      state: said.length > 0 ? Object.fromEntries(said) : undefined,
    };
  },
});

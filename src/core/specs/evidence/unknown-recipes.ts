import { FoundryError } from '../../../platform/errors.ts';
import type { Project } from '../../project.ts';
import { Recipes } from '../../recipes/recipes.ts';
import { requestFrom } from '../../recipes/request.ts';
import { textsOf } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import { recipeLine } from './evidence.ts';

const shellCommand =
  /^(?:npm|npx|pnpm|yarn|bun|node|make|cmake|ctest|cargo|go|python3?|pytest|uv|tox)(?: |$)/;

function namedChecks(nodes: readonly SpecNode[]): string[] {
  return [...new Set(nodes.flatMap(({ metadata }) => textsOf(metadata.checks)))].map(recipeLine);
}

/** Why each of the checks that cannot run cannot. */
async function problemsWith(project: Project, checks: string[]): Promise<Map<string, FoundryError>> {
  const problems = new Map<string, FoundryError>();

  for (const check of checks.slice(0, 100)) {
    try {
      (await project.use(Recipes).load()).named(requestFrom(check).recipe);
    } catch (error) {
      if (!(error instanceof FoundryError)) throw error;
      problems.set(check, error);
    }
  }
  return problems;
}

/** A sentence for each check that names no recipe. It is only a warning, because the work may add the recipe. */
export async function unknownRecipes(project: Project, nodes: readonly SpecNode[]): Promise<string[]> {
  const problems = [...(await problemsWith(project, namedChecks(nodes))).values()];
  const sentences = problems.map(
    ({ message, remediation }) => `A check cannot run yet. ${message} ${remediation}`,
  );
  return [...new Set(sentences)].slice(0, 5);
}

/** Checks such as `npm test`, which no work was going to make into recipes. */
export async function commandsGivenAsRecipes(
  project: Project,
  nodes: readonly SpecNode[],
): Promise<Set<string>> {
  const commands = namedChecks(nodes).filter((check) => shellCommand.test(check));
  const problems = [...(await problemsWith(project, commands))];
  return new Set(problems.filter(([, { code }]) => code === 'NOT_FOUND').map(([check]) => check));
}

import { listSome } from '../../../platform/text.ts';
import { planRun, type RecipeRequest } from '../../recipes/plan.ts';
import { qualityGates } from '../../recipes/quality-gates.ts';
import { requestFrom } from '../../recipes/request.ts';
import type { Assignment } from '../assignment.ts';
import type { CheckResult } from '../events.ts';
import type { SandboxedRecipes } from '../workspace/sandboxed-recipes.ts';
import { checkWebApp } from './web.ts';

/** The recipes that the plan names, or else the workspace's quality gates without the gated ones. */
export async function recipesToCheck(work: Assignment, recipes: SandboxedRecipes): Promise<RecipeRequest[]> {
  const { project, mission } = work.site;
  const { checks, charter } = mission.state;
  if (checks.recipes.length > 0) return checks.recipes.map(requestFrom);

  const justfile = await recipes.load();
  const settings = charter.base ? project.settings : project.usersOwnSettings;
  const gates = [...qualityGates(justfile, settings).values()];
  const gated = gates.filter((request) => planRun(project, justfile, request).verdict);
  if (gated.length > 0)
    await work.think(`Leaving out what is gated: ${gated.map(({ recipe }) => recipe).join(', ')}.`);

  if (gates.length > gated.length || checks.web) return gates.filter((request) => !gated.includes(request));
  throw new Error(
    'Nothing can be verified: the justfile has no test, check or lint recipe that a mission may run.',
  );
}

/** Runs every check on exactly what would be committed. */
export async function verify(
  work: Assignment,
  recipes: SandboxedRecipes,
  requests: RecipeRequest[],
  round: number,
): Promise<CheckResult[]> {
  const { workspace, mission } = work.site;
  const { web } = mission.state.checks;
  const results: CheckResult[] = [];
  const add = (result: CheckResult): Promise<void> => {
    results.push(result);
    return work.record({ type: 'check_result', round, ...result });
  };

  await workspace.scrub();
  for (const request of requests) await add(await recipes.run(request));
  for (const result of web ? await checkWebApp(work, recipes, web, round) : []) await add(result);

  // Without a sandbox, nothing stops the code under test from rewriting its tests as it runs.
  const rewritten = (await workspace.disturbed()).filter((path) => recipes.frozen.includes(path));
  if (rewritten.length > 0) {
    const summary = `Running the checks changed ${listSome(rewritten, 5)}.`;
    await add({ name: 'frozen files', kind: 'recipe', passed: false, summary });
  }

  await workspace.scrub();
  return results;
}

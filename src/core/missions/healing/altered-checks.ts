import type { RecipeRequest } from '../../recipes/plan.ts';
import type { Assignment } from '../assignment.ts';
import { ApprovalNeeded } from '../departments/department.ts';
import type { CheckResult } from '../events.ts';
import { SandboxedRecipes } from '../workspace/sandboxed-recipes.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { inlineTests, steersChecks } from './check-files.ts';
import type { Freeze } from './freeze.ts';

/* An engineer may have good reason to change the user's checks, but only the user can say so. */

/** The checks of the commit `since` that the branch changed or deleted, and the files that it added to steer them. */
export async function alteredChecks(workspace: Workspace, freeze: Freeze, since: string): Promise<string[]> {
  const altered = (await workspace.changedSince(since, 'added')).filter(steersChecks);

  for (const path of await workspace.changedSince(since, 'rewritten')) {
    const before = path.endsWith('.rs') ? inlineTests(await workspace.textAt(since, path)) : '';
    if (freeze.covers(path) || (before && before !== freeze.testsIn(path))) altered.push(path);
  }
  return altered;
}

/** What the recipes give on an earlier commit. One that cannot run there gives nothing. */
export async function resultsAt(
  work: Assignment,
  commit: string,
  requests: RecipeRequest[],
): Promise<CheckResult[]> {
  const { workspace } = work.site;
  const recipes = new SandboxedRecipes(work.site, work.signal);
  const results: CheckResult[] = [];

  await work.think(`Counting the tests of ${commit.slice(0, 7)}, to see that none was lost.`);
  await workspace.stageCommit(commit);

  try {
    for (const request of requests) {
      const canRun = await recipes.plan(request).catch(() => false);
      if (canRun) results.push(await recipes.run(request));
    }
    return results;
  } finally {
    await workspace.discardPatch();
  }
}

export async function approvalOfChecks(
  workspace: Workspace,
  since: string,
  change: string,
): Promise<ApprovalNeeded> {
  const commit = await workspace.head();
  const range = [since, commit].map((each) => each.slice(0, 12)).join(' ');

  return new ApprovalNeeded({
    reason: `${change}. Read \`git diff ${range}\`. Approving lets QA verify the branch by its checks as they are now.`,
    checks_commit: commit,
  });
}

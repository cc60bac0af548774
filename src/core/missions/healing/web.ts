import { requestFrom } from '../../recipes/request.ts';
import { checkApp } from '../../web-checks/check-app.ts';
import type { Assignment } from '../assignment.ts';
import type { CheckResult } from '../events.ts';
import { type Checks, webChecksOf } from '../plan.ts';
import type { SandboxedRecipes } from '../workspace/sandboxed-recipes.ts';

const kinds = { http: 'endpoint', chromium: 'page', static: 'static_page' } as const;

/** Serves the app in the sandbox and checks it, keeping a screenshot of each page that a browser loaded. */
export async function checkWebApp(
  work: Assignment,
  recipes: SandboxedRecipes,
  web: NonNullable<Checks['web']>,
  round: number,
): Promise<CheckResult[]> {
  const { settings, surroundings } = work.site.project;
  const plan = await recipes.plan(requestFrom(web.recipe));

  const { results, failure, staticReason, output } = await checkApp(recipes.sandbox, {
    serve: recipes.commandFor(plan.argv),
    checks: webChecksOf(web),
    foundry: surroundings.command,
    timeout: settings.sandbox.timeout,
    signal: work.signal,
  });
  if (staticReason)
    await work.think(`Pages are checked statically, so their scripts are not run. ${staticReason}`);

  for (const [index, { path: url, screenshot }] of results.entries()) {
    if (!screenshot) continue;

    const name = `qa/${work.task.id}-round-${round}-${index + 1}.png`;
    const path = await work.save(name, Buffer.from(screenshot, 'base64'), 'screenshot');
    await work.record({ type: 'browser_frame', round, url, path });
  }

  const explained = (lines: string[]): string =>
    [...lines, output && `The app wrote:\n${output}`].join('\n').trim();
  const checked = results.map(({ path, method, passed, status, failures, notes }) => ({
    name: `GET ${path}`,
    kind: kinds[method],
    passed,
    summary: passed ? [`answered ${status}`, ...notes].join('; ') : explained(failures),
  }));
  return failure
    ? [...checked, { name: plan.command, kind: 'recipe', passed: false, summary: explained([failure]) }]
    : checked;
}

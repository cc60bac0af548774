import { array, object, string, text, withDefault } from '../../../platform/schema.ts';
import { clip, paragraphs } from '../../../platform/text.ts';
import type { Assignment } from '../assignment.ts';
import { type ModelTool, modelTool } from '../model-tool.ts';
import { editingTools, filesAsData, readingTools } from './file-tools.ts';
import type { SandboxedRecipes } from './sandboxed-recipes.ts';
import type { Patch, Workspace } from './workspace.ts';

const longestDiff = 60_000;

function recipeTool(workspace: Workspace, recipes: SandboxedRecipes): ModelTool {
  return modelTool(
    'run_recipe',
    'Run a just recipe in a sandbox with no network. New files that it leaves are removed, unless git ignores them.',
    object({ recipe: string(), args: withDefault(array(text()), []) }),
    async (request) => {
      await workspace.stage();
      const { passed, summary } = await recipes.run(request).finally(() => workspace.removeStrays());
      return `${passed ? 'Passed' : 'Failed'}: ${summary}`;
    },
  );
}

/** Lets the model change the workspace. Returns the patch, not yet committed, and the model's account of it. */
export async function edit(
  work: Assignment,
  recipes: SandboxedRecipes,
  prompt: string,
): Promise<Patch & { account: string }> {
  const { workspace } = work.site;
  const tools = [
    ...readingTools(workspace, work.signal),
    ...editingTools(work.site.project, workspace),
    recipeTool(workspace, recipes),
  ];
  const ending = 'Do not commit. When you have finished, say in a few sentences what you changed.';

  const whole = paragraphs(await filesAsData(workspace), prompt, ending);
  const account = await work.ask(whole, { tools, access: 'workspace-write' });
  return { ...(await workspace.patch()), account };
}

export async function commitPatch(
  work: Assignment,
  { files, diff }: Patch,
  subject: string,
): Promise<string> {
  work.signal.throwIfAborted();
  const message = clip(subject.replace(/\s+/g, ' ').trim(), 72) || work.task.id;
  const commit = await work.site.workspace.commit(
    `${message}\n\nTask ${work.task.id} of ${work.site.mission.id}.\n`,
  );

  await work.record({ type: 'code_diff', message, files, diff: clip(diff, longestDiff), commit });
  return commit;
}

export async function rejectPatch(work: Assignment, { files, diff }: Patch, rejected: string): Promise<void> {
  await work.site.workspace.discardPatch();
  await work.record({
    type: 'code_diff',
    message: work.task.title,
    files,
    diff: clip(diff, longestDiff),
    rejected,
  });
}

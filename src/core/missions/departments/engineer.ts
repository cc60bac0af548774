import { counted, paragraphs } from '../../../platform/text.ts';
import { webChecksOf } from '../plan.ts';
import { commitPatch, edit, rejectPatch } from '../workspace/editing.ts';
import { offLimits } from '../workspace/off-limits.ts';
import { SandboxedRecipes } from '../workspace/sandboxed-recipes.ts';
import type { Department } from './department.ts';

const request = `Implement your task, with tests for its acceptance criteria. The justfile must have a \`test\` recipe \
that runs them. Nothing can be downloaded. Put new tests in new files where you can: a change to the existing tests, \
the justfile or the build's settings stops the mission until the user approves it. Tests and the justfile are frozen once you finish.`;

export const engineer: Department = {
  id: 'engineer',
  description: "Writes code and its tests, and commits them to the mission's branch.",

  async run(work) {
    const { checks } = work.site.mission.state;
    const prompt = paragraphs(
      request,
      checks.recipes.length > 0 && `QA will run these recipes: ${checks.recipes.join(', ')}.`,
      checks.web &&
        `\`just ${checks.web.recipe}\` must serve the app on 127.0.0.1:$PORT. QA will GET and check ${JSON.stringify(webChecksOf(checks.web))}.`,
    );

    const patch = await edit(work, new SandboxedRecipes(work.site, work.signal), prompt);
    if (patch.files.length === 0) throw new Error(`It changed no file. ${patch.account}`);

    const objection = patch.files.map(offLimits).find(Boolean);
    if (objection) {
      await rejectPatch(work, patch, objection);
      throw new Error(`Its patch was rejected: ${objection}.`);
    }

    const commit = await commitPatch(work, patch, work.task.title);
    await work.remember(patch.account);
    return `Committed ${counted(patch.files.length, 'file')} as ${commit.slice(0, 7)}. ${patch.account}`;
  },
};

import { JobStore } from '../../core/jobs/store.ts';
import { fillPrompt, projectPrompts } from '../../core/project-prompts.ts';
import { listSome } from '../../platform/text.ts';
import type { Toolset } from '../toolset.ts';
import { appInfo } from './app-info.ts';
import { buildApp } from './build-app.ts';
import { code } from './code/index.ts';
import { flashApp } from './flash-app.ts';
import { hil } from './hil.ts';
import { job } from './job/index.ts';
import { listAppsTool } from './list-apps.ts';
import { listRecipes } from './list-recipes.ts';
import { qualityGate } from './quality-gate.ts';
import { repoOverview } from './repo-overview.ts';
import { resources } from './resources.ts';
import { runRecipeTool } from './run-recipe.ts';
import { sampleFiles } from './sample.ts';
import { searchCode } from './search-code.ts';
import { test } from './test/index.ts';

export const workflow: Toolset = {
  name: 'workflow',
  instructions:
    "Start with repo_overview. Build and test through the repository's recipes (run_recipe), and call work done only when quality_gate passes. On needs_confirmation, show the user the command, and pass confirm: true only if they want it. On running, call job wait.",
  tools: [
    repoOverview,
    listRecipes,
    runRecipeTool,
    job,
    listAppsTool,
    appInfo,
    buildApp,
    qualityGate,
    flashApp,
    hil,
    searchCode,
    test,
    code,
  ],
  resources,
  prompts: ({ project }) =>
    projectPrompts(project).map((prompt) => ({
      name: prompt.name,
      description: prompt.description,
      arguments: [...prompt.placeholders].map(([name, required]) => ({ name, required })),
      render: (values) => fillPrompt(prompt, values),
    })),
  overview: ({ use }) => {
    const running = use(JobStore)
      .list()
      .filter(({ status }) => status === 'running');
    const names = running.map(({ job_id, recipe }) => `${job_id} ${recipe ?? ''}`.trim());
    return names.length > 0 ? `Running: ${listSome(names, 5)}` : undefined;
  },
  sampleFiles,
};

import { accessSync, constants } from 'node:fs';
import { FoundryError, toFoundryError } from '../../platform/errors.ts';
import { git, isRepository, requireGit } from '../../platform/git.ts';
import { capture } from '../../platform/programs.ts';
import { counted } from '../../platform/text.ts';
import type { Project } from '../project.ts';
import { requireJust } from '../recipes/just.ts';
import { planRun } from '../recipes/plan.ts';
import { qualityGates } from '../recipes/quality-gates.ts';
import { Recipes } from '../recipes/recipes.ts';
import { requestFrom } from '../recipes/request.ts';
import { presets } from '../testing/settings.ts';

export interface Finding {
  subject: string;
  ok: boolean;
  detail: string;
}

/** git refuses a repository that another user owns, or whose configuration is broken. */
export async function requireUsableRepository(project: Project): Promise<void> {
  if (isRepository(project)) await git(project, ['rev-parse', '--git-dir']);
}

/** Each check says what it found, or throws the error that a tool would meet. */
const checks: Record<string, (project: Project) => Promise<string> | string> = {
  node: () => process.version,

  project: (project) => {
    accessSync(project.root, constants.W_OK);
    return project.root + (isRepository(project) ? '' : ' (not a git repository)');
  },

  git: async (project) => {
    requireGit(project);
    await requireUsableRepository(project);
    return (await git(project, ['--version'])).trim();
  },

  just: async (project) => {
    const just = requireJust(project);
    return `${(await capture(just, ['--version'], { cwd: project.root, env: {} })).stdout.trim()} at ${just}`;
  },

  justfile: async (project) => {
    const { settings } = project;
    const justfile = await project.use(Recipes).load();
    const gates = qualityGates(justfile, settings);

    // Every recipe that the settings name must exist.
    const tests = presets.map((preset) => settings.test[preset]);
    for (const role of [settings.apps.build, settings.apps.flash, ...Object.values(settings.hil), ...tests]) {
      if (role) justfile.named(requestFrom(role).recipe);
    }
    for (const request of gates.values()) planRun(project, justfile, request);

    const { length } = justfile.publicRecipes;
    if (length === 0 && gates.size === 0) {
      const remediation = 'Add build and test, or delete it and run foundry-mcp init.';
      throw new FoundryError('NOT_FOUND', 'It has no recipes, so no work can be checked.', remediation);
    }

    const names = [...gates.keys()].join(', ') || 'none (a recipe named test or lint would be one)';
    return `${counted(length, 'recipe')}; gates: ${names}`;
  },
};

export async function diagnose(project: Project): Promise<Finding[]> {
  const findings = Object.entries(checks).map(async ([subject, check]) => {
    try {
      return { subject, ok: true, detail: await check(project) };
    } catch (thrown) {
      const { code, message, remediation } = toFoundryError(thrown);
      const isRepeat = code === 'JUST_MISSING' && subject !== 'just';
      return {
        subject,
        ok: false,
        detail: isRepeat ? 'It cannot be read without just.' : `${message} ${remediation}`,
      };
    }
  });
  return Promise.all(findings);
}

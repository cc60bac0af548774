import { FoundryError, systemCode } from '../../../platform/errors.ts';
import { isRepository } from '../../../platform/git.ts';
import type { Call } from '../../call.ts';
import { Jobs } from '../../jobs/jobs.ts';
import type { JobRecord } from '../../jobs/store.ts';
import type { Project } from '../../project.ts';
import type { RunPlan } from '../../recipes/plan.ts';
import { startPlan } from '../../recipes/run.ts';
import { SpecStore } from '../store.ts';
import { CheckRuns } from './check-runs.ts';
import { type WorkingTree, workingTree } from './working-tree.ts';

/** Undefined where no task could use a pass. A gate must run even if the specs or the tree cannot be read. */
async function treeToVouchFor(project: Project): Promise<WorkingTree | undefined> {
  try {
    if (project.use(SpecStore).files(['active']).length === 0 || !isRepository(project)) return undefined;

    const tree = await workingTree(project);
    return tree.isGuessed ? undefined : tree;
  } catch (error) {
    if (error instanceof FoundryError || systemCode(error)) return undefined;
    throw error;
  }
}

/** Runs a quality gate. While a spec is active, its pass also serves the tasks that have its recipe as a check. */
export async function runGate(project: Project, call: Call, plan: RunPlan): Promise<JobRecord> {
  const { recipe, args = [] } = plan.request;
  const start = (): Promise<string> => startPlan(project, call, plan);

  const words = [recipe, ...args];
  const canBeCheck = !plan.verdict && words.every((word) => /^\S+$/.test(word));
  const tree = canBeCheck && (await treeToVouchFor(project));
  if (!tree) return project.use(Jobs).attend(await start(), call);

  return project.use(CheckRuns).witness({ kind: 'recipe', check: words.join(' '), start }, tree, call);
}

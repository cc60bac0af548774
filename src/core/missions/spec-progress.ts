import { FoundryError } from '../../platform/errors.ts';
import { isInside } from '../../platform/files.ts';
import { array, object, string, text } from '../../platform/schema.ts';
import { clip, counted, listSome } from '../../platform/text.ts';
import { Project } from '../project.ts';
import { requestFrom } from '../recipes/request.ts';
import type { Draft } from '../specs/draft.ts';
import { type CheckRules, checkRules, checksOf } from '../specs/evidence/checks.ts';
import { type Evidence, sameCheck } from '../specs/evidence/evidence.ts';
import { workingTree } from '../specs/evidence/working-tree.ts';
import { specsFolder } from '../specs/location.ts';
import { isWork, type SpecNode } from '../specs/nodes.ts';
import { SpecStore } from '../specs/store.ts';
import { completeOn } from '../specs/work/completion.ts';
import type { Assignment } from './assignment.ts';
import type { CheckResult } from './events.ts';
import { commitPatch } from './workspace/editing.ts';
import { readingTools } from './workspace/file-tools.ts';
import { SandboxedRecipes } from './workspace/sandboxed-recipes.ts';

/* As with `task complete`, a task needs someone's word that it was done, and a pass of each of its own checks. */

const account = object({
  implemented: array(object({ task_id: string(), note: text('What was done', { maxLength: 1_000 }) })),
});

const question = `The checks pass. Read the code, and list the open tasks of the spec in the briefing that the branch \
fully implements. They will be marked as completed, so leave out any that is not done, or only in part.`;

function isOpen(node: SpecNode): boolean {
  return isWork(node) && node.status !== 'completed';
}

/** Evidence for each recipe that passes on the branch. What QA has just run is not run again. */
async function passesOf(
  work: Assignment,
  branch: Project,
  lines: Set<string>,
  known: CheckResult[],
): Promise<Evidence[]> {
  const { workspace } = work.site;
  const recipes = new SandboxedRecipes(work.site, work.signal);
  const basis = { tree: (await workingTree(branch)).hash, commit: await workspace.head() };
  const passes: Evidence[] = [];

  for (const check of lines) {
    // A recipe that is gated or missing has no plan, and its tasks stay open.
    const request = requestFrom(check);
    const plan = await recipes.plan(request).catch(() => undefined);
    const result = plan && (known.find(({ name }) => name === plan.command) ?? (await recipes.run(request)));
    if (!result?.passed) continue;

    const time = new Date(branch.now()).toISOString();
    const tests = result.tests && { ...result.tests };
    passes.push({ version: 1, kind: 'recipe', check, result: 'passed', ...basis, time, tests });
  }

  await workspace.discardPatch();
  return passes;
}

function completeProven(
  draft: Draft,
  notes: Map<string, string>,
  rules: CheckRules,
  passes: Evidence[],
): void {
  const evidenceFor = (node: SpecNode): Evidence[] =>
    checksOf(node, rules).flatMap((check) => passes.filter((pass) => sameCheck(pass, check)));

  const isProven = (node: SpecNode): boolean => {
    const { length } = checksOf(node, rules);
    const isVouchedFor = node.type === 'verify' ? length > 0 : notes.has(node.id);
    return isOpen(node) && isVouchedFor && evidenceFor(node).length === length;
  };

  for (;;) {
    const ready = draft.readiness.ready(isProven);
    if (ready.length === 0) return;

    for (const node of ready)
      completeOn(draft, node, notes.get(node.id) ?? 'Its checks passed.', evidenceFor(node));
  }
}

async function record(work: Assignment, specId: string, known: CheckResult[]): Promise<string> {
  const { project, workspace } = work.site;
  const { root, env } = workspace.folder;
  const branch = new Project({ ...project.surroundings, env, flags: { root } });
  const store = branch.use(SpecStore);
  if (!isInside(root, specsFolder(branch)) || !store.files().some(({ id }) => id === specId))
    return `${specId} is not committed, so the branch cannot record its progress.`;

  const tools = readingTools(workspace, work.signal);
  const { implemented } = await work.askFor(account, question, { tools });
  const notes = new Map(implemented.map(({ task_id, note }) => [task_id, work.masked(note)]));

  const open = store.open(specId).list.filter(isOpen);
  const rules = await checkRules(project, open);
  const checks = open.flatMap((node) => checksOf(node, rules)).filter(({ kind }) => kind === 'recipe');
  const passes = await passesOf(work, branch, new Set(checks.map(({ check }) => check)), known);

  await store.change(specId, (draft) => completeProven(draft, notes, rules, passes));
  const left = store.open(specId).list.filter(isOpen);
  const patch = await workspace.patch();
  if (patch.files.length > 0) await commitPatch(work, patch, `Record the progress of ${specId}`);

  const ids = left.map(({ id }) => id);
  const rest = left.length > 0 ? ` Still open: ${listSome(ids, 8)}.` : '';
  return `Completed ${counted(Math.max(0, open.length - left.length), 'task')} of ${specId}.${rest}`;
}

/** Completes, in the branch's copy of a spec, the tasks that the verified branch implements. Says how far it got. */
export async function recordProgress(
  work: Assignment,
  specId: string,
  known: CheckResult[],
): Promise<string> {
  try {
    return await record(work, specId, known);
  } catch (error) {
    // The branch is verified whatever becomes of this, as when the budget runs out here.
    if (!(error instanceof FoundryError)) throw error;
    return `No progress was recorded in ${specId}: ${clip(error.message, 300)}`;
  } finally {
    await work.site.workspace.discardPatch();
  }
}

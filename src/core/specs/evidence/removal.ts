import { FoundryError } from '../../../platform/errors.ts';
import { clip, listSome } from '../../../platform/text.ts';
import type { Call } from '../../call.ts';
import { requireConfirmation } from '../../confirmation.ts';
import type { Project } from '../../project.ts';
import type { Draft } from '../draft.ts';
import { fieldsOf, textsOf } from '../format.ts';
import { addEntry } from '../journal.ts';
import { hasOwnChecks, isWork, type SpecNode, subtree } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { SpecStore } from '../store.ts';
import { type CheckRules, checkRules, checksOf, describeCheck } from './checks.ts';
import { type Check, sameCheck } from './evidence.ts';
import { commandsGivenAsRecipes } from './unknown-recipes.ts';

export interface GuardedChange {
  spec_id?: string;
  dry_run?: boolean;
  reason?: string;
  confirm?: boolean;
}

function without(checks: Check[], others: Check[]): Check[] {
  return checks.filter((check) => !others.some((other) => sameCheck(check, other)));
}

/** As `task-1-2: lint`. Default checks count too, or removing a task that fails them would finish its parent. */
function lostChecks(draft: Draft, rules: CheckRules, mistakes: ReadonlySet<string>): string[] {
  const lostBy = (before: SpecNode): string[] => {
    const after = draft.nodes.get(before.id);
    if (after?.metadata === before.metadata) return [];

    const [old, kept] = [checksOf(before, rules), after ? checksOf(after, rules) : []];
    const gained = without(kept, old).map(describeCheck);
    const instead = gained.length > 0 ? ` (replaced by ${listSome(gained, 5)})` : '';
    const isCorrected = ({ kind, check }: Check): boolean =>
      gained.length > 0 && kind === 'recipe' && mistakes.has(check);

    return without(old, kept)
      .filter((check) => !isCorrected(check))
      .map((check) => `${before.id}: ${describeCheck(check)}${instead}`);
  };
  return draft.original.list.flatMap(lostBy);
}

/** A task that gains its first child completes with it, so it keeps the default checks that the child lacks. */
export function keepDefaultChecks(draft: Draft, parent: SpecNode, defaults: string[]): void {
  if (defaults.length === 0 || !isWork(parent) || hasOwnChecks(parent)) return;

  const toRun = subtree(draft.nodes, draft.node(parent.id))
    .filter((node) => isWork(node) && node.status !== 'completed')
    .flatMap((node) => checksOf(node, { defaults }));
  if (without(checksOf(parent, { defaults }), toRun).length > 0)
    draft.set(parent.id, {}, { checks: defaults });
}

/** Like `SpecStore.change`, for an edit that may take checks away. That needs a reason and the gate. */
export async function changeGuardingChecks<Result>(
  project: Project,
  call: Call,
  { spec_id, dry_run, reason, confirm }: GuardedChange,
  edit: (draft: Draft) => Result,
): Promise<Result> {
  const store = project.use(SpecStore);
  const spec = store.open(spec_id);
  const rules = await checkRules(project, spec.list);
  const mistakes = await commandsGivenAsRecipes(project, spec.list);
  const trial = await store.change(
    spec.id,
    (draft) => ({ result: edit(draft), lost: lostChecks(draft, rules, mistakes) }),
    true,
  );
  if (dry_run) return trial.result;

  const what = clip(listSome(trial.lost, 10), 1_000);
  if (what && !reason?.trim()) {
    const message = `reason is required, because this removes checks (${what}).`;
    throw new FoundryError(
      'MISSING_REQUIRED',
      message,
      'If the user agrees, call again with reason and confirm: true.',
    );
  }
  if (what) {
    const danger = {
      command: `remove the checks ${what}`,
      reason: `they would no longer have to pass (${reason})`,
    };
    await requireConfirmation(project, call, danger, confirm);
  }

  const allowed = new Set(trial.lost);
  return store.change(spec.id, (draft) => {
    const result = edit(draft);
    const removed_checks = lostChecks(draft, rules, mistakes);

    if (removed_checks.some((check) => !allowed.has(check))) {
      throw new FoundryError('CONFLICT', 'The checks changed meanwhile.', 'Nothing was written. Call again.');
    }
    if (removed_checks.length > 0) {
      const entry = { title: `Checks removed: ${what}`, content: reason ?? '', metadata: { removed_checks } };
      addEntry(draft, { entry_type: 'deviation', ...entry });
    }
    return result;
  });
}

/** Every check that was ever taken away, by the journal. */
export function removedChecks({ document }: Spec): string[] {
  return (document.journal ?? []).flatMap((entry) =>
    textsOf(fieldsOf(fieldsOf(entry).metadata).removed_checks),
  );
}

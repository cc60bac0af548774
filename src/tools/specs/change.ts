import type { Draft } from '../../core/specs/draft.ts';
import { unknownRecipes } from '../../core/specs/evidence/unknown-recipes.ts';
import type { SpecNode } from '../../core/specs/nodes.ts';
import { SpecStore } from '../../core/specs/store.ts';
import type { Context } from '../operation.ts';

export function noteDryRun({ warn }: Context, dryRun: boolean | undefined): void {
  if (dryRun) warn('This was a dry run. Nothing was written.');
}

/** Edits the spec that a call names, or only tries to. The result gains the spec's id. */
export async function change<Result extends object>(
  context: Context,
  { spec_id, dry_run }: { spec_id?: string; dry_run?: boolean },
  edit: (draft: Draft) => Result,
): Promise<Result & { spec_id: string }> {
  const result = await context
    .use(SpecStore)
    .change(spec_id, (draft) => ({ spec_id: draft.id, ...edit(draft) }), dry_run);
  noteDryRun(context, dry_run);
  return result;
}

export async function warnOfUnknownRecipes(
  { project, warn }: Context,
  nodes: readonly SpecNode[],
): Promise<void> {
  for (const problem of await unknownRecipes(project, nodes)) warn(problem);
}

import { FoundryError } from '../../platform/errors.ts';
import { listSome } from '../../platform/text.ts';
import type { Draft } from './draft.ts';
import type { Folder } from './format.ts';
import { addEntry } from './journal.ts';
import type { Spec } from './spec.ts';

export const transitions: Record<Folder, Folder[]> = {
  pending: ['active', 'archived'],
  active: ['pending', 'completed', 'archived'],
  completed: ['active', 'archived'],
  archived: ['pending', 'active'],
};

/** What is not completed, leaving out the parents that only wait for it. */
export function unfinished({ list, readiness }: Spec): string[] {
  const waitsForChild = (id: string): boolean => readiness.obstacles(id).some(({ kind }) => kind === 'child');
  return list
    .filter(
      ({ id, status, children }) => status !== 'completed' && (children.length === 0 || !waitsForChild(id)),
    )
    .map(({ id }) => id);
}

/** Moves a spec to another folder. `force` files it as completed, and still completes no task. */
export function moveSpec(draft: Draft, to: Folder, force = false): void {
  const { id, folder } = draft;
  if (to === folder) return;

  if (!transitions[folder].includes(to)) {
    const remediation = `From ${folder} it can go to ${transitions[folder].join(' or ')}.`;
    throw new FoundryError('CONFLICT', `${id} is ${folder} and cannot become ${to}.`, remediation);
  }

  if (to === 'completed' && !draft.isComplete) {
    const open = listSome(unfinished(draft), 10);
    if (!force) {
      const remediation = 'Finish them with task complete, or pass force: true to file the spec as it is.';
      throw new FoundryError('CONFLICT', `${id} has unfinished work: ${open}.`, remediation);
    }
    addEntry(draft, {
      entry_type: 'deviation',
      title: 'Spec completed by force',
      content: `Unfinished: ${open}`,
    });
  }
  draft.folder = to;
}

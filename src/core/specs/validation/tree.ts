import { plainText, quoted } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { statusFrom, textsOf } from '../format.ts';
import type { SpecNode } from '../nodes.ts';
import type { Spec } from '../spec.ts';
import { about, type Diagnostic } from './diagnostic.ts';

export function* parentage(spec: Spec, { id, parent, stored }: SpecNode): Generator<Diagnostic> {
  const { error } = about('hierarchy', id);
  const given = stored.parent;
  const fix = (draft: Draft): void => draft.set(id, { parent: parent ?? null });
  if (given === undefined || given === (parent ?? null)) return;

  if (id === spec.root?.id) {
    yield error('INVALID_ROOT_PARENT', 'The root has a parent.', ['Set it to null.', fix]);
    return;
  }

  const mismatch = spec.nodes.has(plainText(given)) ? 'PARENT_CHILD_MISMATCH' : 'MISSING_PARENT';
  const code = given === null ? 'NULL_PARENT' : mismatch;
  yield error(code, `Its parent is ${quoted(given)}.`, [`Set it to ${parent ?? null}.`, fix]);
}

export function* childList(spec: Spec, { id, children, stored }: SpecNode): Generator<Diagnostic> {
  const { error } = about('hierarchy', id);
  const listed = textsOf(stored.children);
  const missing = listed.filter((child) => !spec.nodes.has(child));
  const fix = (draft: Draft): void => draft.set(id, { children: [...children, ...missing] });
  const seen = new Set<string>();

  for (const child of missing) {
    yield error(
      'MISSING_CHILD',
      `Its child ${quoted(child)} does not exist.`,
      'Restore it, or take it off the list.',
    );
  }

  for (const child of listed) {
    const owner = spec.nodes.get(child);
    if (owner && (owner.parent !== id || seen.has(child))) {
      const isAbove = spec.readiness.lineage(id).includes(owner);
      const message = `It lists ${child}, which ${isAbove ? 'is above it' : `is listed under ${owner.parent} already`}.`;
      yield error(isAbove ? 'CYCLE_DETECTED' : 'PARENT_CHILD_MISMATCH', message, [
        'Take it off the list.',
        fix,
      ]);
    }
    seen.add(child);
  }

  for (const child of children.filter((child) => !seen.has(child))) {
    const code = spec.node(child).stored.parent === id ? 'PARENT_CHILD_MISMATCH' : 'ORPHANED_NODES';
    yield error(code, `${child} is in no list of children.`, [`Add it to that of ${id}.`, fix]);
  }
}

export function* counts({ id, children, status, total, completed, stored }: SpecNode): Generator<Diagnostic> {
  const { error, warning } = about('counts', id);
  const { total_tasks = total, completed_tasks = completed } = stored;
  const recount: [string, (draft: Draft) => void] = [
    'Work it out from the leaves.',
    (draft) => draft.set(id, {}),
  ];
  const isLeaf = children.length === 0;

  if (total_tasks !== total) {
    const message = `total_tasks is ${quoted(total_tasks)}, not ${total}.`;
    yield isLeaf
      ? warning('INVALID_LEAF_COUNT', message, recount)
      : error('TOTAL_TASKS_MISMATCH', message, recount);
  }
  if (completed_tasks !== completed) {
    const code =
      Number(plainText(completed_tasks)) > Number(plainText(total_tasks))
        ? 'COMPLETED_EXCEEDS_TOTAL'
        : 'COMPLETED_TASKS_MISMATCH';
    yield (isLeaf ? warning : error)(
      code,
      `completed_tasks is ${quoted(completed_tasks)}, not ${completed}.`,
      recount,
    );
  }
  if (!isLeaf && (statusFrom(stored.status) === 'completed') !== (status === 'completed')) {
    yield warning(
      'STATUS_MISMATCH',
      `It says ${quoted(stored.status)}, but its children make it ${status}.`,
      recount,
    );
  }
}

import { listSome } from '../../../platform/text.ts';
import type { Draft } from '../draft.ts';
import { unfinished } from '../lifecycle.ts';
import { Spec } from '../spec.ts';
import type { SpecFile, SpecStore } from '../store.ts';
import { dependencies } from './dependencies.ts';
import { about, type Diagnostic } from './diagnostic.ts';
import { nodeFields, nodeMetadata, topFields } from './fields.ts';
import { childList, counts, parentage } from './tree.ts';

/** Errors first, and of those the ones that stop work. */
export function diagnose(spec: Spec): Diagnostic[] {
  const found = [
    ...dependencies(spec),
    ...topFields(spec),
    ...spec.list.flatMap((node) => [
      ...nodeFields(node),
      ...parentage(spec, node),
      ...childList(spec, node),
      ...counts(node),
    ]),
    ...spec.list.flatMap((node) => [...nodeMetadata(spec, node)]),
  ];
  return found.sort((a, b) => Number(a.severity === 'warning') - Number(b.severity === 'warning'));
}

function placement(store: SpecStore, spec: Spec): Diagnostic[] {
  const { error, warning } = about('structure');
  const split = store.splitOf(spec.id);
  if (split) return [error('SEVERAL_COPIES', split.message, split.remediation)];

  const open = spec.folder === 'completed' ? unfinished(spec) : [];
  const message = `The spec is filed as completed with ${listSome(open, 10)} open.`;
  const remedy = 'Bring it back with lifecycle activate, or put it away with lifecycle archive.';
  return open.length > 0 ? [warning('FILED_WITH_OPEN_WORK', message, remedy)] : [];
}

/** Like `diagnose`, with what only the file itself shows. */
export function diagnoseFile(store: SpecStore, file: SpecFile): Diagnostic[] {
  const spec = store.tryRead(file);
  if (!(spec instanceof Spec)) return [about('structure').error(spec.code, spec.message, spec.remediation)];

  const repeated = store
    .repeatedIds(file)
    .map((id) =>
      about('hierarchy', id).error(
        'DUPLICATE_ENTRY',
        'Two nodes have this id, and only the last is read.',
        'Rename one by hand.',
      ),
    );
  return [...placement(store, spec), ...repeated, ...diagnose(spec)];
}

/** Makes every repair that needs no judgement, and returns what it repaired. */
export function repair(draft: Draft): Diagnostic[] {
  const fixable = diagnose(draft).filter(({ fix }) => fix);

  for (const fix of new Set(fixable.map(({ fix }) => fix))) fix?.(draft);
  draft.rollUp();
  return fixable;
}

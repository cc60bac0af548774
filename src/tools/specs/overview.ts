import { idsOf } from '../../core/specs/nodes.ts';
import type { Spec } from '../../core/specs/spec.ts';
import { type SpecFile, SpecStore } from '../../core/specs/store.ts';
import { isClaimed, readyTasks } from '../../core/specs/work/next.ts';
import { FoundryError } from '../../platform/errors.ts';
import { clip, firstOf, listSome } from '../../platform/text.ts';
import type { Context } from '../operation.ts';

function headline(spec: Spec): string {
  const { completed_tasks, total_tasks } = spec.progress;
  const claimed = idsOf(spec.list.filter(isClaimed));
  const [next] = readyTasks(spec);
  const idle = spec.isComplete ? 'complete' : 'nothing ready';

  return [
    `${spec.id}: ${completed_tasks}/${total_tasks} done`,
    ...(claimed.length > 0 ? [`${listSome(claimed, 3)} in progress`] : []),
    next ? `next ${next.id} ${clip(next.title, 60)}` : idle,
  ].join(', ');
}

/** An active spec always has a line, and any other when it needs attention. */
function lineFor(store: SpecStore, file: SpecFile): string | undefined {
  if (store.copiesOf(file.id).length > 1) return `${file.id} is in several folders, which spec fix joins`;

  if (file.folder === 'active') {
    const spec = store.tryRead(file);
    return spec instanceof FoundryError ? clip(spec.message, 200) : headline(spec);
  }

  const { open, error } = store.glance(file);
  if (error) return clip(error, 200);
  if (file.folder !== 'completed' || open.length === 0) return undefined;
  return `${file.id} is filed as completed with ${listSome(open, 3)} open`;
}

export function overview({ use }: Context): string | undefined {
  const store = use(SpecStore);
  const linesFor = (files: SpecFile[]): string[] => [
    ...new Set(files.flatMap((file) => lineFor(store, file) ?? [])),
  ];

  const pending = store.files(['pending']);
  const others = linesFor([...pending, ...store.files(['completed'])]);
  // Read last, so that they stay in the store's cache.
  const active = linesFor(store.files(['active']));
  const filed = active.length === 0 && store.lastCompleted();

  const lines = new Set([
    ...firstOf(active, 3),
    ...firstOf(others, 2),
    pending.length > 0 && `${pending.length} pending`,
    filed && `last completed ${filed}`,
  ]);
  return [...lines].filter(Boolean).join('; ') || undefined;
}

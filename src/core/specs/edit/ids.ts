import { isRecord } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import type { NodeType } from '../format.ts';
import type { Spec } from '../spec.ts';

/** Gives out ids such as `phase-3`, `task-3-1` and `verify-3-1`. A removed node's is not used again. */
export function idSource({ document }: Spec): (type: NodeType, parent: string) => string {
  const journalled = (document.journal ?? []).filter(isRecord).map(({ task_id }) => plainText(task_id));
  const highest = new Map<string, number>();

  for (const id of [...Object.keys(document.hierarchy), ...journalled]) {
    const [, stem, number] = id.match(/^(.+)-(\d{1,9})$/) ?? [];
    if (stem) highest.set(stem, Math.max(highest.get(stem) ?? 0, Number(number)));
  }

  return (type, parent) => {
    const place = type === 'phase' ? [] : (parent.match(/\d+/g) ?? []);
    const stem = [type === 'subtask' ? 'task' : type, ...place].join('-');
    const number = (highest.get(stem) ?? 0) + 1;

    highest.set(stem, number);
    return `${stem}-${number}`;
  };
}

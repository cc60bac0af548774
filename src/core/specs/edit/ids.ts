import { isRecord } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import type { NodeType, SpecDocument } from '../format.ts';

/** The ids of the nodes, and of removed ones, which the journal still cites. */
export function usedIds({ hierarchy, journal }: SpecDocument): string[] {
  const journalled = (journal ?? []).filter(isRecord).map(({ task_id }) => plainText(task_id));
  return [...Object.keys(hierarchy), ...journalled];
}

/** Gives out ids such as `phase-3`, `task-3-1` and `verify-3-1`, numbered after those in use. */
export function idSource(used: string[]): (type: NodeType, parent: string) => string {
  const highest = new Map<string, number>();

  for (const id of used) {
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

import { isRecord } from '../../platform/schema.ts';
import type { Draft } from './draft.ts';
import { type Fields, fieldsOf, textOf } from './format.ts';
import type { Spec } from './spec.ts';

export const entryTypes = ['status_change', 'deviation', 'blocker', 'decision', 'note'] as const;
export type EntryType = (typeof entryTypes)[number];

/** Stands in the journal for a completion that came without a note. */
export const noNote = 'The status was set to completed.';

export interface JournalEntry {
  timestamp: string;
  entry_type: string;
  title: string;
  content: string;
  author?: string;
  task_id?: string;
}

export interface NewEntry extends Omit<JournalEntry, 'timestamp'> {
  entry_type: EntryType;
  metadata?: Fields;
}

export function addEntry(draft: Draft, entry: NewEntry): void {
  const [title, content] = [draft.mask(entry.title), draft.mask(entry.content)];
  const { entry_type, author = 'foundry-mcp', metadata = {}, task_id } = entry;
  const stored = { timestamp: draft.now, entry_type, title, content, author, metadata, task_id };
  draft.setTop({ journal: [...(draft.document.journal ?? []), stored] });

  if (task_id && fieldsOf(draft.stored(task_id).metadata).needs_journaling) {
    draft.set(task_id, {}, { needs_journaling: false, journaled_at: draft.now });
  }
}

/** Newest first. */
export function journalOf(
  spec: Spec,
  filter: { task_id?: string; entry_type?: string } = {},
): JournalEntry[] {
  const { task_id, entry_type } = filter;

  return (spec.document.journal ?? [])
    .filter(isRecord)
    .filter((entry) => !task_id || entry.task_id === task_id)
    .map((entry) => ({
      timestamp: textOf(entry.timestamp) ?? '',
      entry_type: textOf(entry.entry_type) ?? 'note',
      title: textOf(entry.title) ?? '',
      content: textOf(entry.content) ?? '',
      author: textOf(entry.author),
      task_id: textOf(entry.task_id),
    }))
    .filter((entry) => !entry_type || entry.entry_type === entry_type)
    .reverse();
}

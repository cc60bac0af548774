import { fitted } from '../../../core/specs/fitted.ts';
import { entryTypes, journalOf } from '../../../core/specs/journal.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { anything, array, choice, integer, object, optional, string } from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { lines, spec_id, task_id } from '../fields.ts';
import { openCurrentSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

export const list = operation({
  name: 'list',
  description: 'List entries, newest first. unjournaled names finished phases that have no entry yet.',
  effect: 'read',
  input: object({
    spec_id,
    task_id: optional(task_id),
    entry_type: optional(choice(entryTypes)),
    cursor: cursorArgument,
    limit: limitArgument,
  }),
  output: object({
    spec_id: string(),
    entries: array(anything()),
    count: integer(),
    unjournaled: optional(lines),
    ...pageFields,
  }),
  given: [
    ...withSpec,
    ['journal', { action: 'add', title: 'Use the timer', content: 'A busy loop drifts.' }],
  ],
  examples: [{}, { entry_type: 'decision' }],
  run: ({ spec_id, task_id, entry_type, cursor, limit }, { use, warn }) => {
    const spec = openCurrentSpec({ use, warn }, spec_id);
    const entries = journalOf(spec, { task_id, entry_type });
    const waiting = spec.list.filter(({ metadata }) => metadata.needs_journaling).map(({ id }) => id);

    const { items, ...page } = paginate(entries, { cursor, limit }, (entry) => fitted(entry, 30_000));
    const unjournaled = waiting.length > 0 ? firstOf(waiting, 15) : undefined;
    return { spec_id: spec.id, entries: items, count: items.length, unjournaled, ...page };
  },
});

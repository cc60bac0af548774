import { addEntry, entryTypes } from '../../../core/specs/journal.ts';
import { choice, object, optional, string, unlisted } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, prose, spec_id, task_id, title } from '../fields.ts';
import { withSpec } from '../sample.ts';

export const add = operation({
  name: 'add',
  description: 'Add an entry to the journal of a spec, or of one of its tasks.',
  effect: 'write',
  input: object({
    spec_id,
    title,
    content: prose,
    entry_type: optional(choice(entryTypes)),
    task_id: optional(task_id),
    author: unlisted(string(undefined, { maxLength: 200 })),
    dry_run,
  }),
  output: object({
    spec_id: string(),
    entry: object({
      timestamp: string(),
      entry_type: string(),
      title: string(),
      task_id: optional(string()),
    }),
  }),
  given: withSpec,
  examples: [
    { title: 'Use the timer', content: 'A busy loop drifts.', entry_type: 'decision', task_id: 'task-1-1' },
  ],
  run: (args, context) =>
    change(context, args, (draft) => {
      const { title, content, entry_type = 'note', author } = args;
      const task_id = args.task_id && draft.node(args.task_id).id;

      addEntry(draft, { title, content, entry_type, task_id, author });
      return { entry: { timestamp: draft.now, entry_type, title, task_id } };
    }),
});

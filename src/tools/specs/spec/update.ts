import { callerMetadata } from '../../../core/specs/edit/metadata.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { object, optional, string, unlisted } from '../../../platform/schema.ts';
import { plainText } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, lines, metadata, prose, spec_id, title } from '../fields.ts';
import { withSpec } from '../sample.ts';
import { renamed } from '../spellings.ts';

export const update = operation({
  name: 'update',
  description:
    "Change a spec's name, mission or metadata, such as objectives and assumptions. null removes a key.",
  effect: 'write',
  input: object({
    spec_id,
    name: optional(title),
    mission: optional(prose),
    description: unlisted(prose),
    metadata,
    dry_run,
  }),
  output: object({ spec_id: string(), updated: lines }),
  given: withSpec,
  examples: [{ name: 'Blink faster', metadata: { assumptions: ['The clock runs at 8 MHz.'] } }],
  adapt: ({ key, value, ...rest }) =>
    renamed(key ? { ...rest, metadata: { [plainText(key)]: value } } : rest, { title: 'name' }),
  run: (args, context) =>
    change(context, args, (draft) => {
      const { name, mission, description, metadata } = args;
      const fields = callerMetadata(metadata, { mission, description });
      const title = name ?? fields.title;
      const updated = [...(name ? ['name'] : []), ...Object.keys(fields)];
      if (updated.length === 0) {
        throw new FoundryError(
          'MISSING_REQUIRED',
          'There is nothing to update.',
          'Give name, mission or metadata.',
        );
      }

      draft.setSpecMetadata(title && 'title' in draft.metadata ? { ...fields, title } : fields);
      if (title) draft.setTop({ title });
      if (title && draft.root) draft.set(draft.root.id, { title });
      return { updated };
    }),
});

import { requireConfirmation } from '../../../core/confirmation.ts';
import { eraseVectors } from '../../../core/memory/dense/vector-cache.ts';
import { Memory, memoryFile } from '../../../core/memory/memory.ts';
import { countPurged, purge } from '../../../core/memory/purge.ts';
import { FoundryError } from '../../../platform/errors.ts';
import { boolean, integer, object, optional, text } from '../../../platform/schema.ts';
import { counted } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { sampleGraph } from '../sample.ts';

export const purgeCommand = operation({
  name: 'purge',
  description: "Erase an entity or a text from memory's whole history. This cannot be undone.",
  effect: 'write',
  destructive: true,
  input: object({
    entity: optional(text('An exact name: the entity goes, with its relations')),
    text: optional(text('Every observation, name and metadata that holds this goes, in any letter case')),
    confirm: optional(boolean('Without it, only says how many lines would change')),
  }),
  output: object({ changed_lines: integer() }),
  given: sampleGraph,
  examples: [
    { entity: 'Checkout', confirm: true },
    { text: 'failed charge', confirm: true },
  ],
  run: async ({ entity, text, confirm }, { project, call, use, warn }) => {
    if (entity === undefined && !text?.trim()) {
      throw new FoundryError('MISSING_REQUIRED', 'Nothing is named to purge.', 'Give --entity or --text.');
    }

    const target = { entity, text };
    const count = await use(Memory).exclusively((log) => countPurged(log, target));
    if (count === 0) return { changed_lines: 0 };

    const reason = `it rewrites or removes ${counted(count, 'line')} of ${memoryFile} for good`;
    await requireConfirmation(project, call, { command: 'memory purge', reason }, confirm);

    const changed = await use(Memory).exclusively((log) => purge(log, target, project.now()));
    eraseVectors(project);
    warn(
      'Earlier commits and other branches still hold it, and a merge can bring it back. Revoke any credential.',
    );
    return { changed_lines: changed };
  },
});

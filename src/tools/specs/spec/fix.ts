import { joinCopies } from '../../../core/specs/merge/join.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { diagnose, repair } from '../../../core/specs/validation/validate.ts';
import { boolean, integer, object, string } from '../../../platform/schema.ts';
import { firstOf } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { change } from '../change.ts';
import { dry_run, lines, spec_id } from '../fields.ts';
import { pendingSpec } from '../sample.ts';
import { renamed } from '../spellings.ts';

export const fix = operation({
  name: 'fix',
  description:
    'Repair all that validate marks auto_fixable, and join a spec that a merge left in two folders.',
  effect: 'write',
  input: object({ spec_id, dry_run }),
  output: object({
    spec_id: string(),
    applied_count: integer(),
    applied: lines,
    is_valid: boolean(),
    error_count: integer(),
  }),
  examples: [{ spec_id: pendingSpec }],
  adapt: (raw) => renamed(raw, { create_backup: null, auto_fix: null }),
  run: async ({ spec_id, dry_run }, context) => {
    const { id } = context.use(SpecStore).locate(spec_id);
    const joined = await joinCopies(context.project, id, dry_run);

    return change(context, { spec_id: id, dry_run }, (draft) => {
      const repaired = repair(draft).map(({ code, location = 'the spec' }) => `${code} at ${location}`);
      const applied = [...joined, ...repaired];
      const error_count = diagnose(draft).filter(({ severity }) => severity === 'error').length;
      return {
        applied_count: applied.length,
        applied: firstOf(applied, 30),
        is_valid: error_count === 0,
        error_count,
      };
    });
  },
});

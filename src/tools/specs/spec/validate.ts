import { Spec } from '../../../core/specs/spec.ts';
import { SpecStore } from '../../../core/specs/store.ts';
import { diagnoseFile } from '../../../core/specs/validation/validate.ts';
import { cursorArgument, limitArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, boolean, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { warnOfUnknownRecipes } from '../change.ts';
import { spec_id } from '../fields.ts';
import { pendingSpec, withSpec } from '../sample.ts';

const diagnostic = object({
  code: string(),
  message: string(),
  severity: string(),
  category: string(),
  location: optional(string()),
  suggested_fix: string(),
  auto_fixable: boolean(),
});

export const validate = operation({
  name: 'validate',
  description:
    "Check a spec's fields, tree, counts and dependencies, cycles included. An invalid spec can still be worked.",
  effect: 'read',
  input: object({ spec_id, cursor: cursorArgument, limit: limitArgument }),
  output: object({
    spec_id: string(),
    is_valid: boolean(),
    error_count: integer(),
    warning_count: integer(),
    diagnostics: array(diagnostic),
    ...pageFields,
  }),
  given: withSpec,
  examples: [{}, { spec_id: pendingSpec }],
  run: async ({ spec_id, cursor, limit }, context) => {
    const file = context.use(SpecStore).locate(spec_id);
    const spec = context.use(SpecStore).tryRead(file);
    const found = diagnoseFile(context.use(SpecStore), file);
    if (spec instanceof Spec) await warnOfUnknownRecipes(context, spec.list);

    const error_count = found.filter(({ severity }) => severity === 'error').length;
    const { items, ...page } = paginate(found, { cursor, limit }, ({ fix, ...rest }) => ({
      ...rest,
      auto_fixable: fix !== undefined,
    }));

    return {
      spec_id: file.id,
      is_valid: error_count === 0,
      error_count,
      warning_count: found.length - error_count,
      diagnostics: items,
      ...page,
    };
  },
});

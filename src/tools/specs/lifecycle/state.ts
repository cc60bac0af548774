import { tally } from '../../../core/specs/evidence/tally.ts';
import { transitions } from '../../../core/specs/lifecycle.ts';
import { boolean, integer, object, record, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { lines, spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';
import { standingOf } from '../summary.ts';

export const state = operation({
  name: 'state',
  description: 'Show where a spec is, how far it has come and where it can go.',
  effect: 'read',
  input: object({ spec_id }),
  output: object({
    spec_id: string(),
    summary: string(),
    folder: string(),
    status: string(),
    progress_percentage: integer(),
    completed_tasks: integer(),
    total_tasks: integer(),
    verification: record(integer()),
    can_complete: boolean(),
    can_move_to: lines,
  }),
  given: withSpec,
  examples: [{}],
  run: ({ spec_id }, { use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const { percentage, ...counts } = spec.progress;
    const can_move_to = transitions[spec.folder].filter(
      (folder) => folder !== 'completed' || spec.isComplete,
    );

    return {
      spec_id: spec.id,
      summary: standingOf(spec),
      folder: spec.folder,
      status: spec.status,
      progress_percentage: percentage,
      ...counts,
      verification: tally(spec),
      can_complete: can_move_to.includes('completed'),
      can_move_to,
    };
  },
});

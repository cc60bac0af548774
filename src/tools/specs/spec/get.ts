import { SpecStore } from '../../../core/specs/store.ts';
import { cursorArgument, largestPage } from '../../../platform/paging.ts';
import { boolean, object, optional, string } from '../../../platform/schema.ts';
import { pageOfText } from '../../../platform/text-page.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';
import { summaryFields, summaryOf } from '../summary.ts';

export const get = operation({
  name: 'get',
  description: 'Summarise a spec: its phases, claims and ready tasks. full adds the JSON itself, in pages.',
  effect: 'read',
  input: object({ spec_id, full: optional(boolean()), cursor: cursorArgument }),
  output: object({
    ...summaryFields,
    status: string(),
    path: string(),
    content: optional(string()),
    next_cursor: optional(string()),
  }),
  given: withSpec,
  examples: [{}, { full: true }],
  run: ({ spec_id, full, cursor }, { use, warn }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const summary = { ...summaryOf(spec), status: spec.status, path: use(SpecStore).nameOf(spec) };
    if (!full && !cursor) return summary;

    const { text, next_cursor } = pageOfText(JSON.stringify(spec.document), cursor, largestPage - 5_000);
    return { ...summary, content: text, next_cursor };
  },
});

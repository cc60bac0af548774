import { renderSpec } from '../../../core/specs/render.ts';
import { cursorArgument, usualPage } from '../../../platform/paging.ts';
import { object, optional, string } from '../../../platform/schema.ts';
import { pageOfText } from '../../../platform/text-page.ts';
import { operation } from '../../operation.ts';
import { spec_id } from '../fields.ts';
import { openSpec } from '../open.ts';
import { withSpec } from '../sample.ts';

const laterPage = 12_000;

export const render = operation({
  name: 'render',
  description:
    'Show a spec or one phase as a Markdown checklist with a Mermaid graph. The CLI prints it whole.',
  effect: 'read',
  input: object({ spec_id, phase_id: optional(string()), cursor: cursorArgument }),
  output: object({ spec_id: string(), markdown: string(), next_cursor: optional(string()) }),
  given: withSpec,
  examples: [{}, { phase_id: 'phase-1' }],
  run: ({ spec_id, phase_id, cursor }, { use, warn, call }) => {
    const spec = openSpec({ use, warn }, spec_id);
    const markdown = renderSpec(spec, phase_id ? spec.node(phase_id) : undefined);
    if (call.waitsToEnd) return { spec_id: spec.id, markdown };

    // A caller who follows the cursor wants all of it, and is spared many small calls.
    const { text, next_cursor } = pageOfText(markdown, cursor, cursor ? laterPage : usualPage);
    return { spec_id: spec.id, markdown: text, next_cursor };
  },
  print: ({ markdown }) => markdown.trimEnd(),
});

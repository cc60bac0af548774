import { graphPage } from '../../core/memory/graph-page.ts';
import { JournalDecisions } from '../../core/memory/unasked/decisions.ts';
import { nearest } from '../../platform/nearest.ts';
import { cursorArgument, largestPage } from '../../platform/paging.ts';
import { array, integer, object, string, text } from '../../platform/schema.ts';
import { quoted } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { sampleGraph } from './sample.ts';
import { ageFields, ageOf, echoed, entityFields, graphFields } from './shapes.ts';

/** Names that were not found share the reply with the page. */
const missingLength = 2_000;

/** Finding the nearest names reads every name. */
const mostHints = 3;

export const openNodes = operation({
  name: 'open_nodes',
  description: 'Read entities in full by name, with their relations.',
  effect: 'read',
  input: object({ names: array(text()), cursor: cursorArgument }),
  output: object({
    ...graphFields,
    entities: array(object({ ...entityFields, ...ageFields })),
    found: integer(),
    not_found: array(string()),
  }),
  given: sampleGraph,
  examples: [{ names: ['Checkout'] }],
  run: async ({ names, cursor }, context) => {
    const graph = await currentGraph(context);
    const unique = [...new Set(names)];
    const decisions = context.use(JournalDecisions).current();
    const missing = unique.filter((name) => !graph.entity(name) && !decisions.has(name));

    for (const name of missing.slice(0, mostHints)) {
      const known = [...graph.entities(), ...decisions.values()].map((entity) => entity.name);
      const close = nearest(name, known).map(quoted);
      if (close.length > 0) context.warn(`For ${quoted(name)}, did you mean ${close.join(' or ')}?`);
    }

    const entities = unique
      .flatMap((name) => graph.entity(name) ?? decisions.get(name) ?? [])
      .map((entity) => ({ ...entity, ...ageOf(graph.entityTimelines.get(entity.name)?.versions().at(-1)) }));
    const page = graphPage(entities, (shown) => graph.relationsTouching(shown), {
      cursor,
      characters: largestPage,
    });

    return { ...page, found: entities.length, not_found: echoed(missing, context, missingLength) };
  },
});

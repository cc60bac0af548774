import { neighbourhood } from '../../../core/memory/mermaid.ts';
import { integer, object, string, text, withDefault } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { currentGraph } from '../access.ts';
import { sampleGraph } from '../sample.ts';

export const draw = operation({
  name: 'draw',
  description: "Print an entity's neighbourhood as a Mermaid flowchart.",
  effect: 'read',
  input: object({
    entity: text('Its name'),
    depth: withDefault(integer('How many relations to follow', { minimum: 0, maximum: 20 }), 1),
    limit: withDefault(integer('The most entities', { minimum: 1, maximum: 500 }), 50),
  }),
  output: object({ diagram: string() }),
  given: sampleGraph,
  examples: [{ entity: 'Checkout', depth: 2 }],
  run: async ({ entity, depth, limit }, context) => {
    const { diagram, isWhole } = neighbourhood(await currentGraph(context), entity, depth, limit);
    if (!isWhole) context.warn('Only the nearest part is drawn. Lower --depth, or raise --limit.');
    return { diagram };
  },
  print: ({ diagram }) => diagram,
});

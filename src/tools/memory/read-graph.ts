import type { Graph } from '../../core/memory/graph.ts';
import { type GraphPage, graphPage } from '../../core/memory/graph-page.ts';
import type { Relation } from '../../core/memory/relation.ts';
import type { PageRequest } from '../../platform/paging.ts';
import { integer, object } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { sampleGraph } from './sample.ts';
import { graphFields, pageArguments } from './shapes.ts';

export const wholeGraphFields = { ...graphFields, total_count: integer() };

/** A page of the whole graph. A relation comes with the entity that it starts from, so it comes once. */
export function wholeGraphPage(
  graph: Graph,
  request: PageRequest,
  {
    time,
    present = (relation) => relation,
  }: { time?: number; present?: (relation: Relation) => Relation } = {},
): GraphPage & { total_count: number } {
  const entities = graph.entities(time);
  const outgoing = (name: string): Relation[] =>
    graph.relationsTouching([name], time).filter(({ from }) => from === name);

  return {
    ...graphPage(entities, (names) => names.flatMap(outgoing).map(present), request),
    total_count: entities.length,
  };
}

export const readGraph = operation({
  name: 'read_graph',
  description: 'Page through all of memory. To find something, search instead.',
  effect: 'read',
  input: object(pageArguments),
  output: object(wholeGraphFields),
  given: sampleGraph,
  examples: [{}],
  run: async ({ limit, cursor }, context) => wholeGraphPage(await currentGraph(context), { limit, cursor }),
});

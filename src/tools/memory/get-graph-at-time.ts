import { parseTime } from '../../core/memory/time.ts';
import { integer, object, string } from '../../platform/schema.ts';
import { operation } from '../operation.ts';
import { currentGraph } from './access.ts';
import { wholeGraphFields, wholeGraphPage } from './read-graph.ts';
import { sampleGraph } from './sample.ts';
import { pageArguments } from './shapes.ts';

export const getGraphAtTime = operation({
  name: 'get_graph_at_time',
  description: 'Read memory as it was at a past time.',
  effect: 'read',
  input: object({ timestamp: string('ISO 8601 or epoch ms'), ...pageArguments }),
  output: object({ timestamp: integer(), time: string(), ...wholeGraphFields }),
  given: sampleGraph,
  examples: [{ timestamp: '2026-03-01T09:30:00Z' }],
  run: async ({ timestamp, limit, cursor }, context) => {
    const time = parseTime(timestamp);
    const graph = await currentGraph(context);

    // Epoch seconds and a bare year are read as 1970, and a date alone as its midnight.
    const { beginning } = graph;
    if (beginning && time < Date.parse(beginning)) {
      context.warn(`Memory begins later, at ${beginning} (${Date.parse(beginning)} in epoch milliseconds).`);
    }

    const page = wholeGraphPage(graph, { limit, cursor }, { time });
    return { timestamp: time, time: new Date(time).toISOString(), ...page };
  },
});

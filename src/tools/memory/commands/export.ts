import { formatOfficial } from '../../../core/memory/official-format.ts';
import { object, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { currentGraph } from '../access.ts';
import { sampleGraph } from '../sample.ts';

export const exportGraph = operation({
  name: 'export',
  description: "Print the graph as the official memory server's memory.jsonl.",
  effect: 'read',
  input: object({}),
  output: object({ text: string() }),
  given: sampleGraph,
  examples: [{}],
  run: async (_, context) => ({ text: formatOfficial(await currentGraph(context)) }),
  print: ({ text }) => text,
});

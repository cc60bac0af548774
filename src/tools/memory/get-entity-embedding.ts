import { cursorArgument, pageFields, paginate } from '../../platform/paging.ts';
import { array, number, object, string, text } from '../../platform/schema.ts';
import { clip } from '../../platform/text.ts';
import { operation } from '../operation.ts';
import { currentIndex } from './access.ts';
import { sampleGraph } from './sample.ts';

export const getEntityEmbedding = operation({
  name: 'get_entity_embedding',
  description: 'See the vector that search ranks an entity by.',
  effect: 'read',
  input: object({ entityName: text(), cursor: cursorArgument }),
  output: object({
    entityName: string(),
    model: string(),
    embedding: array(number()),
    terms: array(string(), 'What each number stands for'),
    ...pageFields,
  }),
  given: sampleGraph,
  examples: [{ entityName: 'Checkout' }],
  run: async ({ entityName, cursor }, context) => {
    const index = await currentIndex(context);
    const { name } = index.require(entityName);

    const { items, ...page } = paginate(index.vector(name), { cursor }, ({ term, weight }) => ({
      term: clip(term, 200),
      weight: Number(weight.toPrecision(4)),
    }));
    return {
      entityName,
      model: 'local term vector (BM25 weights, no language model)',
      embedding: items.map(({ weight }) => weight),
      terms: items.map(({ term }) => term),
      ...page,
    };
  },
});

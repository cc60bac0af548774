import { Pace } from '../../../platform/pace.ts';
import { paginate } from '../../../platform/paging.ts';
import { array, integer, number, object, optional, string, text } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { maxResults, skippedWarning } from './query.ts';

const usualCount = 8;
const mostCount = 200;

export const searchDocs = operation({
  name: 'search-docs',
  description: "Rank the sections of the project's Markdown and text documents by a question or keywords.",
  effect: 'read',
  input: object({ query: text(undefined, { maxLength: 2_000 }), max_results: maxResults }),
  output: object({
    sections: array(
      object({
        file: string(),
        heading: optional(string()),
        line: integer(),
        text: string(),
        score: number(),
      }),
    ),
    matching: integer('How many sections match at all'),
  }),
  examples: [{ query: 'which board has an LED?' }],
  adapt: ({ symbol, ...rest }) => (symbol ? { query: symbol, ...rest } : rest),
  run: async ({ query, max_results }, { use, call, warn }) => {
    // The ranking's Unicode patterns are slow to load, and no other action needs them.
    const { DocSearch } = await import('../../../core/code/doc-search.ts');
    const limit = Math.min(max_results ?? usualCount, mostCount);
    const { hits, total, skipped } = await use(DocSearch).search(query, limit, new Pace(call.signal));
    if (skipped.length > 0) warn(skippedWarning(skipped));

    return { sections: paginate(hits, { limit: max_results }, (hit) => hit).items, matching: total };
  },
});

import { reachForward } from '../../../core/code/callees.ts';
import { drawTree, findPath } from '../../../core/code/trace.ts';
import { cursorArgument, paginate } from '../../../platform/paging.ts';
import { array, boolean, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { depthArgument, maxResults, optionalSymbol, query, symbolArgument, tooWideWarning } from './query.ts';

export const trace = operation({
  name: 'trace',
  description:
    'Draw the call tree under a symbol (`depth` 2 by default), or find the shortest chain of calls from it `to` another (`depth` 10).',
  effect: 'read',
  input: object({
    symbol: symbolArgument,
    to: optionalSymbol,
    depth: optional(depthArgument),
    max_results: maxResults,
    cursor: cursorArgument,
  }),
  output: object({
    tree: optional(array(string())),
    next_cursor: optional(string()),
    found: optional(boolean()),
    path: optional(array(string())),
  }),
  examples: [{ symbol: 'main' }, { symbol: 'main', to: 'toggle' }],
  run: ({ symbol, to, depth, max_results, cursor }, context) =>
    query(context, async (graph) => {
      const roots = await graph.require(symbol);

      if (to) {
        const { steps, cut } = await findPath(graph, roots, await graph.require(to), depth ?? 10);
        if (cut) context.warn('Some calls were not followed, for the depth or the width of the search.');
        return { found: steps !== undefined, path: steps };
      }

      const { nodes, tooWide } = await reachForward(graph, roots, depth ?? 2);
      if (tooWide) context.warn(tooWideWarning);

      const { items, total_count, next_cursor } = paginate(
        drawTree(nodes, roots),
        { cursor, limit: max_results },
        (line) => line,
      );
      if (next_cursor)
        context.warn(`This is ${items.length} of ${total_count} lines. Lower depth, or pass the cursor.`);
      return { tree: items, next_cursor };
    }),
});

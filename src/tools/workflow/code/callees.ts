import { type CallNode, reachForward } from '../../../core/code/callees.ts';
import { labelOf, nameOf } from '../../../core/code/site.ts';
import { cursorArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, boolean, integer, object, optional, string, withDefault } from '../../../platform/schema.ts';
import { clip, listSome } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { depthArgument, maxResults, query, symbolArgument, tooWideWarning } from './query.ts';

export const callees = operation({
  name: 'callees',
  description: 'List the functions that a symbol calls, and with `depth` what those call.',
  effect: 'read',
  input: object({
    symbol: symbolArgument,
    depth: withDefault(depthArgument, 1),
    max_results: maxResults,
    cursor: cursorArgument,
  }),
  output: object({
    defined: string(),
    callees: array(
      object({
        name: string(),
        called_at: integer("A line of the caller's file"),
        defined: string('Each definition that it may be'),
        from: optional(string('The caller, when there is more than one')),
        depth: optional(integer()),
        ambiguous: optional(boolean()),
      }),
    ),
    external: optional(string('Called names that the project does not define')),
    ...pageFields,
  }),
  examples: [{ symbol: 'main' }],
  run: ({ symbol, depth, max_results, cursor }, context) =>
    query(context, async (graph) => {
      const roots = await graph.require(symbol);
      const { nodes, tooWide } = await reachForward(graph, roots, depth);
      if (tooWide) context.warn(tooWideWarning);

      const calls = [...nodes.values()].flatMap(
        (from) => from.callees?.map((callee) => ({ from, ...callee })) ?? [],
      );
      const inside = calls.filter(({ targets }) => targets.length > 0);
      const external = new Set(calls.filter(({ targets }) => targets.length === 0).map(({ name }) => name));

      const callerOf = ({ site, depth: level }: CallNode): string | undefined => {
        if (roots.length > 1) return labelOf(site);
        return level > 0 ? nameOf(site) : undefined;
      };

      const { items, ...page } = paginate(inside, { cursor, limit: max_results }, (call) => ({
        name: call.name,
        called_at: call.from.site.file.lineAt(call.offset),
        defined: listSome(call.targets.map(labelOf), 3),
        from: callerOf(call.from),
        depth: call.from.depth > 0 ? call.from.depth + 1 : undefined,
        ambiguous: call.ambiguous || undefined,
      }));

      return {
        defined: listSome(roots.map(labelOf), 3),
        callees: items,
        external: clip(listSome([...external], 20), 400) || undefined,
        ...page,
      };
    }),
});

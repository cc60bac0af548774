import { reachBack } from '../../../core/code/callers.ts';
import { workingChanges } from '../../../core/code/changes.ts';
import { summarize } from '../../../core/code/impact.ts';
import { subjectsOf } from '../../../core/code/subject.ts';
import { largestPage, paginate, usualPage } from '../../../platform/paging.ts';
import { array, boolean, integer, object, string, withDefault } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { depthArgument, maxResults, optionalSymbol, query, tooWideWarning } from './query.ts';

export const impact = operation({
  name: 'impact',
  description:
    'List the functions, tests and files that a change to a symbol reaches. Without a symbol, the change is the working tree against HEAD.',
  effect: 'read',
  input: object({
    symbol: optionalSymbol,
    depth: withDefault(depthArgument, 3),
    max_results: maxResults,
  }),
  output: object({
    changed: array(string()),
    functions: array(string()),
    tests: array(string()),
    files: array(string()),
    counts: object({ changed: integer(), functions: integer(), tests: integer(), files: integer() }),
    complete: boolean('False when a greater depth might reach more'),
  }),
  examples: [{ symbol: 'toggle' }, {}],
  run: ({ symbol, depth, max_results }, context) =>
    query(context, async (graph) => {
      const { subjects, paths } = symbol
        ? { subjects: await subjectsOf(graph, symbol), paths: [] }
        : await workingChanges(context.project, graph.tree);

      const { callers, continues, tooWide } = await reachBack(graph, subjects, depth);
      if (tooWide) context.warn(tooWideWarning);
      if (symbol && callers.length === 0) await graph.require(symbol);

      const all = summarize(subjects, callers, paths);
      const room = max_results ? largestPage : usualPage;
      const first = (list: string[], share: number): string[] =>
        paginate(list, { limit: max_results, characters: room * share }, (item) => item).items;

      const shown = {
        changed: first(all.changed, 0.15),
        functions: first(all.functions, 0.35),
        tests: first(all.tests, 0.3),
        files: first(all.files, 0.2),
      };
      if (Object.values(shown).flat().length < Object.values(all).flat().length) {
        context.warn('Some lists are shorter than their counts. Raise max_results for more.');
      }

      const counts = {
        changed: all.changed.length,
        functions: all.functions.length,
        tests: all.tests.length,
        files: all.files.length,
      };
      return { ...shown, counts, complete: !continues };
    }),
});

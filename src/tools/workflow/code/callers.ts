import { reachBack } from '../../../core/code/callers.ts';
import { nameOf } from '../../../core/code/site.ts';
import { isDefined, subjectLabel, subjectsOf } from '../../../core/code/subject.ts';
import { cursorArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, boolean, integer, object, optional, string, withDefault } from '../../../platform/schema.ts';
import { listSome } from '../../../platform/text.ts';
import { operation } from '../../operation.ts';
import { depthArgument, maxResults, query, symbolArgument, tooWideWarning } from './query.ts';

export const callers = operation({
  name: 'callers',
  description: 'List the functions that call a symbol or refer to it, and with `depth` their callers too.',
  effect: 'read',
  input: object({
    symbol: symbolArgument,
    depth: withDefault(depthArgument, 1),
    max_results: maxResults,
    cursor: cursorArgument,
  }),
  output: object({
    defined: optional(string('Absent when the project does not define the symbol')),
    callers: array(
      object({
        name: string(),
        file: string(),
        lines: array(integer(), 'The first ten'),
        code: string('The first of those lines'),
        calls: optional(string('Given when there is more than one thing that it could be')),
        depth: optional(integer()),
        ambiguous: optional(boolean()),
        reference: optional(boolean('It names the symbol without calling it')),
      }),
    ),
    ...pageFields,
  }),
  examples: [{ symbol: 'toggle', depth: 2 }],
  run: ({ symbol, depth, max_results, cursor }, context) =>
    query(context, async (graph) => {
      const subjects = await subjectsOf(graph, symbol);
      const defined = subjects.filter(isDefined).map(subjectLabel);
      const reach = await reachBack(graph, subjects, depth);
      if (reach.tooWide) context.warn(tooWideWarning);

      const { items, ...page } = paginate(reach.callers, { cursor, limit: max_results }, (caller) => {
        const { site, offsets, ambiguous } = caller;
        const isObvious = caller.depth === 1 && (subjects.length === 1 || ambiguous);

        return {
          name: nameOf(site),
          file: site.file.path,
          lines: [...new Set(offsets.map((offset) => site.file.lineAt(offset)))].slice(0, 10),
          code: site.file.lineText(offsets[0] ?? 0),
          calls: isObvious ? undefined : subjectLabel(caller.of),
          depth: caller.depth > 1 ? caller.depth : undefined,
          ambiguous: ambiguous || undefined,
          reference: caller.reference || undefined,
        };
      });
      return { defined: listSome(defined, 3) || undefined, callers: items, ...page };
    }),
});

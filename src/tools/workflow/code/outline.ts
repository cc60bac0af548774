import { outlineFile } from '../../../core/code/outline.ts';
import { cursorArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, object, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';
import { maxResults } from './query.ts';

export const outline = operation({
  name: 'outline',
  description: "List a file's symbols as `lines: signature`, indented by nesting.",
  effect: 'read',
  input: object({
    path: string(undefined, { maxLength: 4_000 }),
    max_results: maxResults,
    cursor: cursorArgument,
  }),
  output: object({ symbols: array(string()), ...pageFields }),
  examples: [{ path: 'apps/blinky/main.c' }],
  run: ({ path, max_results, cursor }, { project }) => {
    const { items, ...page } = paginate(
      outlineFile(project, path),
      { cursor, limit: max_results },
      (line) => line,
    );
    return { symbols: items, ...page };
  },
});

import { searchText } from '../../core/text-search/search.ts';
import {
  array,
  boolean,
  integer,
  object,
  optional,
  record,
  string,
  text,
  withDefault,
} from '../../platform/schema.ts';
import { operation } from '../operation.ts';

export const searchCode = operation({
  name: 'search_code',
  description: "Search the project's files for a Perl regular expression. Ignored files are left out.",
  effect: 'read',
  input: object({
    pattern: text(undefined, { maxLength: 10_000 }),
    glob: optional(string('Such as *.c or src/**', { maxLength: 1_000 })),
    max_results: withDefault(integer(undefined, { minimum: 1 }), 40),
  }),
  output: object({ matches: record(array(string())), count: integer(), truncated: boolean() }),
  examples: [{ pattern: 'main\\(', glob: '*.c', max_results: 10 }],
  run: ({ pattern, glob, max_results }, { project, call }) =>
    searchText(project, { pattern, glob, most: max_results }, call.signal),
});

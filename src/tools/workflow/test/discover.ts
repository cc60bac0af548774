import { discoverTests } from '../../../core/testing/discover.ts';
import { cursorArgument, pageFields, paginate } from '../../../platform/paging.ts';
import { array, integer, object, optional, string } from '../../../platform/schema.ts';
import { operation } from '../../operation.ts';

/** A longer file takes several entries, so that no page outgrows its size. */
const testsPerEntry = 15;

export const discover = operation({
  name: 'discover',
  description:
    'List test files and the tests in them, as `line: name`, without running anything. The pattern is words that a path or name must hold; `*` stands for any text.',
  effect: 'read',
  input: object({ pattern: optional(string()), cursor: cursorArgument }),
  output: object({
    files: array(object({ file: string(), tests: array(string()) })),
    file_count: integer(),
    test_count: integer(),
    next_cursor: pageFields.next_cursor,
  }),
  examples: [{}, { pattern: 'toggle' }],
  adapt: ({ filter, ...rest }) => (filter ? { pattern: filter, ...rest } : rest),
  run: async ({ pattern = '', cursor }, { project, call }) => {
    const found = await discoverTests(project, pattern.replaceAll(/\*+\/?/g, ' '), call.signal);
    const entries = found.flatMap(({ file, tests }) =>
      Array.from({ length: Math.ceil(tests.length / testsPerEntry) || 1 }, (_, index) => ({
        file,
        tests: tests.slice(index * testsPerEntry, (index + 1) * testsPerEntry),
      })),
    );

    const { items, next_cursor } = paginate(entries, { cursor }, ({ file, tests }) => ({
      file,
      tests: tests.map(({ line, name }) => `${line}: ${name}`),
    }));
    const files: typeof items = [];
    for (const item of items) {
      if (files.at(-1)?.file === item.file) files.at(-1)?.tests.push(...item.tests);
      else files.push(item);
    }

    const test_count = found.reduce((sum, { tests }) => sum + tests.length, 0);
    return { files, file_count: found.length, test_count, next_cursor };
  },
});

import { builtLast } from './built.ts';
import type { Caller } from './callers.ts';
import type { Definition } from './scanner/definitions.ts';
import { keyOf, labelOf, type Site } from './site.ts';
import { isDefined, type Subject, subjectLabel } from './subject.ts';

const testPaths = [
  /(?:^|\/)(?:tests?|__tests__|spec|e2e)\//,
  /(?:^|\/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$/,
  /[._](?:unit)?(?:tests?|spec)\.\w+$|[a-z]Tests?\.\w+$|-test\.(?:c|cc|cpp)$/,
  /(?:-(?:test|spec)|(?:^|\/)test-[^/]*)\.[cm]?[jt]sx?$/,
];

export interface Impact {
  changed: string[];
  functions: string[];
  tests: string[];
  files: string[];
}

function enclosingTest(definition: Definition | undefined): Definition | undefined {
  return !definition || definition.kind === 'test' ? definition : enclosingTest(definition.parent);
}

/** The test that runs this code, or the test file when it is that file's set-up. */
function testOf({ file, definition }: Site): Site | undefined {
  const test = enclosingTest(definition);
  if (test) return { file, definition: test };
  if (!testPaths.some((pattern) => pattern.test(file.path))) return undefined;

  return /^(?:test|benchmark|example|fuzz)/i.test(definition?.name ?? '') ? { file, definition } : { file };
}

/** Sorts what a change reaches into functions, tests and files, nearest first. */
export function summarize(subjects: Subject[], callers: Caller[], changedPaths: string[] = []): Impact {
  const changed = subjects.filter(isDefined);
  const listed = new Set(changed.map(keyOf));
  const functions: string[] = [];
  const tests = new Map<object, string>();
  const files = new Set([...changedPaths, ...changed.map(({ file }) => file.path)]);

  // A site that is reached both surely and doubtfully is reached.
  const sureFirst = [
    ...changed.map((site) => ({ site, ambiguous: false })),
    ...callers.toSorted((a, b) => Number(a.ambiguous) - Number(b.ambiguous)),
  ];

  for (const { site, ambiguous } of builtLast(sureFirst, ({ site }) => site.file.path)) {
    const mark = ambiguous ? ' [ambiguous]' : '';
    const test = testOf(site);
    files.add(site.file.path);

    if (test && !tests.has(keyOf(test)))
      tests.set(keyOf(test), (test.definition ? labelOf(test) : test.file.path) + mark);
    if (!test && !listed.has(keyOf(site))) functions.push(labelOf(site) + mark);
    listed.add(keyOf(site));
  }
  return {
    changed: [...new Set(subjects.map(subjectLabel))],
    functions,
    tests: [...tests.values()],
    files: [...files],
  };
}
